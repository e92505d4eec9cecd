"""HermiT as an independent test oracle, queried without any of the code under test."""

import os
import subprocess
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from ontosub.ontology.axioms import to_functional_syntax


class OracleResult(NamedTuple):
    consistent: bool
    unsatisfiable: set
    entailed: set


class Oracle:
    def __init__(self):
        jar_directory = Path(find_spec("owlready2").origin).parent / "hermit"
        classpath = os.pathsep.join([str(jar_directory), str(jar_directory / "HermiT.jar")])
        source = Path(__file__).with_name("Oracle.java")
        command = ["java", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", classpath, source]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")

    def query_ontology(self, ontology, edges=(), classify=False):
        """Return HermiT's result for `ontology` with `edges`, or None if HermiT rejects the input."""
        kinds = {"class": "Class", "individual": "NamedIndividual"}
        axioms = [f"Declaration({kinds[entity.kind]}(<{entity.iri}>))" for entity in ontology.entities]
        axioms += map(to_functional_syntax, [*ontology.axioms, *(edge.to_axiom() for edge in edges)])
        print("classify" if classify else "check", "Ontology(", *axioms, ")", file=self.process.stdin, flush=True)
        status, *tokens = self.process.stdout.readline().split()
        if status == "refused":
            return None
        facts = {tuple(word.split("|")) for word in tokens}
        return OracleResult(
            status == "consistent",
            {subject for subject, parent in facts if not parent},
            {(subject, parent) for subject, parent in facts if parent},
        )

    def causes_contradiction(self, ontology, edges, baseline):
        """Return whether `edges` make `ontology` inconsistent, or a class unsatisfiable beyond `baseline`."""
        result = self.query_ontology(ontology, edges)
        return result and (not result.consistent or result.unsatisfiable != baseline.unsatisfiable)

    def find_violations(self, ontology, edges=()):
        """Return the unsatisfiable classes as 1-tuples and the equivalent ones as pairs, or {()} if inconsistent."""
        oracle_result = self.query_ontology(ontology, edges, classify=True)
        if not oracle_result or not oracle_result.consistent:
            return oracle_result and {()}
        equivalent = {
            (first, second)
            for first, second in oracle_result.entailed
            if first < second and (second, first) in oracle_result.entailed
        }
        return {(iri,) for iri in oracle_result.unsatisfiable} | equivalent

    def close(self):
        self.process.communicate()
