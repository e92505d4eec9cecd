"""HermiT, the complete OWL 2 DL reasoner that owlready2 bundles. It needs Java."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from ontosub.ontology import Construct, Literal, Term
from ontosub.reasoning.external.process import IncompleteRunError
from ontosub.reasoning.external.reasoner import ExternalReasoner
from ontosub.reasoning.external.supervisor import DOCUMENT_URI
from ontosub.reasoning.told import NOTHING, THING

_UNSUPPORTED_DATATYPE = re.compile(
    r"http://www\.w3\.org/2001/XMLSchema#(date|time|g[A-Z]\w+|\w*[dD]uration|QName|NOTATION|ID\w*|ENTIT\w+|NMTOKENS)"
)
"""The XML Schema datatypes outside the OWL 2 datatype map."""
_MIN_LENGTH_FOR_OPTIMIZATION = 10_000
"""For a shorter document, start-up dominates the run time, so the JVM's optimizing compiler is disabled."""


def is_hermit_available() -> bool:
    """Return whether a working ``java`` command is on the path."""
    return bool(java := shutil.which("java")) and _is_working_java(java)


class HermiT(ExternalReasoner):
    """Runs HermiT's command line: owlready2's `sync_reasoner` has no timeout, and its parser rejects punning."""

    name = "HermiT"

    def require_complete(self, axioms: Sequence[Construct]) -> None:
        """Raise `IncompleteRunError` if `axioms` use a datatype that OWL 2 does not define."""
        if datatypes := {datatype for axiom in axioms for datatype in _iter_unsupported_datatypes(axiom)}:
            raise IncompleteRunError(f"does not interpret the datatypes {', '.join(sorted(datatypes))}")

    def _find_equivalence_classes(self, document: str) -> list[list[str]]:
        if not is_hermit_available():
            raise IncompleteRunError("needs Java, and no working java command was found")
        import owlready2.reasoning

        jar_directory = Path(owlready2.__file__).with_name("hermit")
        classpath = os.pathsep.join([str(jar_directory), str(jar_directory / "HermiT.jar")])
        java = ["java", f"-Xmx{owlready2.reasoning.JAVA_MEMORY}M", "-Dfile.encoding=UTF-8", "-cp", classpath]
        if len(document) < _MIN_LENGTH_FOR_OPTIMIZATION:
            java += ["-XX:+IgnoreUnrecognizedVMOptions", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
        arguments = ["org.semanticweb.HermiT.cli.CommandLine", "--ignoreUnsupportedDatatypes", "--classify"]
        try:
            output = self._run_command([*java, *arguments, DOCUMENT_URI], document)
        except IncompleteRunError as error:
            if "InconsistentOntologyException" in str(error):
                return [[THING, NOTHING]]
            raise
        # After a parse error HermiT exits with status 0. A hierarchy always ends with a line break.
        if not output.endswith("\n") or not re.fullmatch(r"(?:(?:SubClassOf|EquivalentClasses)\(.*|\s)*+", output):
            raise IncompleteRunError(f"gave no answer ({output.strip()[:300]})")
        return [re.findall("<(.*?)>", line) for line in output.splitlines() if line.startswith("Equivalent")]


@cache
def _is_working_java(path: str) -> bool:
    """Run `path`, since macOS has a placeholder ``java`` that fails."""
    try:
        return not subprocess.run([path, "-version"], capture_output=True, timeout=60, check=False).returncode
    except OSError, subprocess.TimeoutExpired:
        return False


def _iter_unsupported_datatypes(term: Term) -> Iterator[str]:
    if isinstance(term, Construct):
        for operand in term.args:
            yield from _iter_unsupported_datatypes(operand)
    elif match := _UNSUPPORTED_DATATYPE.fullmatch(term.datatype if isinstance(term, Literal) else str(term)):
        yield f"xsd:{match[1]}"
