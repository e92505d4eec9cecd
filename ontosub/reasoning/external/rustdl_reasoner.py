"""rustdl, a sound but incomplete reasoner that needs no Java."""

import json
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from ontosub.ontology import Construct
from ontosub.reasoning.external.process import IncompleteRunError, run_process
from ontosub.reasoning.external.reasoner import ExternalReasoner
from ontosub.reasoning.external.serialization import IriAnonymizer
from ontosub.reasoning.subsumption import Subsumptions
from ontosub.reasoning.told import NOTHING, THING, is_el

_COMMAND = (sys.executable, "-P", str(Path(__file__).with_name("rustdl_script.py")))


class Rustdl(ExternalReasoner):
    """Runs rustdl's saturation and its tableau."""

    name = "rustdl"

    def require_complete(self, axioms: Sequence[Construct]) -> None:
        """Raise `IncompleteRunError` unless all `axioms` are in OWL 2 EL."""
        if not all(map(is_el, axioms)):
            raise IncompleteRunError("is incomplete outside the OWL 2 EL profile")

    def _find_equivalence_classes(self, document: str) -> list[list[str]]:
        result = json.loads(self._run_command(_COMMAND, document))
        if result["inconsistent"]:
            return [[THING, NOTHING]]
        groups = {frozenset([name, *equivalents]) for name, equivalents in result["equivalents"].items()}
        return [[NOTHING, *result["unsatisfiable"]], *map(list, groups)]


def classify_el_axioms(
    axioms: Iterable[Construct], node_ids: Mapping[str, int], timeout: float, heartbeat: Callable[[], None]
) -> Subsumptions:
    """Classify the EL class and property axioms among `axioms`. Report only the IRIs in `node_ids`."""
    anonymizer = IriAnonymizer()
    el_axioms = [axiom for axiom in axioms if is_el(axiom) and not axiom.kind.endswith("Assertion")]
    document = anonymizer.serialize_axioms(el_axioms)
    result = json.loads(run_process([*_COMMAND, "--saturation-only"], document, timeout, heartbeat))
    class_ids = {name: node_ids[iri] for name, iri in anonymizer.iris.items() if iri in node_ids}
    subsumptions = [
        (class_ids[name], class_ids[parent])
        for name, parents in result["parents"].items()
        for parent in parents + result["equivalents"][name]
        if name in class_ids and parent in class_ids
    ]
    unsatisfiable_ids = [class_ids[name] for name in result["unsatisfiable"] if name in class_ids]
    return Subsumptions(sorted(subsumptions), unsatisfiable_ids)
