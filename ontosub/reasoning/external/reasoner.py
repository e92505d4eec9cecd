"""The interface of a reasoner that runs in another process."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from itertools import combinations

from ontosub.ontology import Construct
from ontosub.reasoning.external.process import IncompleteRunError, run_process
from ontosub.reasoning.external.serialization import IriAnonymizer
from ontosub.reasoning.status import Status
from ontosub.reasoning.told import NOTHING, THING
from ontosub.reasoning.violation import INCONSISTENCY, Violation


class ExternalReasoner(ABC):
    """All runs of one instance share `timeout` seconds. `heartbeat` may raise to cancel."""

    name: str

    def __init__(self, timeout: float, heartbeat: Callable[[], None]) -> None:
        self._deadline, self._heartbeat = time.monotonic() + timeout, heartbeat
        self._cache: dict[frozenset[Construct], set[Violation]] = {}

    def find_violations(self, axioms: Sequence[Construct]) -> set[Violation]:
        """Return the unsatisfiable classes and the equivalent pairs that `axioms` entail, or only `INCONSISTENCY`."""
        if (key := frozenset(axioms)) not in self._cache:
            self._cache[key] = self._classify_axioms(axioms)
        return self._cache[key]

    def entails(self, violation: Violation, axioms: Sequence[Construct]) -> bool:
        """Return whether `axioms` entail `violation`."""
        return violation in self.find_violations(axioms)

    @abstractmethod
    def require_complete(self, axioms: Sequence[Construct]) -> None:
        """Raise `IncompleteRunError` if this reasoner can miss an entailment of `axioms`."""

    @abstractmethod
    def _find_equivalence_classes(self, document: str) -> list[list[str]]:
        """Classify `document`. ``owl:Nothing`` is grouped with the unsatisfiable classes."""

    def _run_command(self, command: Sequence[str], document: str) -> str:
        try:
            return run_process(command, document, self._deadline - time.monotonic(), self._heartbeat)
        except OSError as error:
            raise IncompleteRunError(f"could not be started ({error.strerror})") from error

    def _classify_axioms(self, axioms: Sequence[Construct]) -> set[Violation]:
        anonymizer, violations = IriAnonymizer(), set[Violation]()
        for group in self._find_equivalence_classes(anonymizer.serialize_axioms(axioms)):
            iris = sorted(anonymizer.iris[name] for name in group if name not in (THING, NOTHING))
            if NOTHING not in group:
                violations.update(Violation(Status.CYCLE, pair) for pair in combinations(iris, 2))
            elif THING in group:
                return {INCONSISTENCY}
            else:
                violations.update(Violation(Status.UNSATISFIABLE, (iri,)) for iri in iris)
        return violations
