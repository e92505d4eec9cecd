"""Run the built-in classification in a child process, in parallel with the caller's Python code."""

import sys
from collections.abc import Callable

import msgspec

from ontosub.ontology import Ontology
from ontosub.reasoning.external.process import run_process
from ontosub.reasoning.subsumption import Subsumptions, compute_subsumptions
from ontosub.reasoning.tableau import Budget, Rules


def classify_in_subprocess(
    ontology: Ontology, order: list[int], time_limit: float, heartbeat: Callable[[], None]
) -> Subsumptions:
    """Return the result of `compute_subsumptions`. There is no timeout, so load does not affect it."""
    request = msgspec.json.encode((Ontology(ontology.entities, ontology.axioms), order, time_limit)).decode()
    response = run_process([sys.executable, "-m", __name__], request, float("inf"), heartbeat)
    return msgspec.json.decode(response, type=Subsumptions)


def _handle_request(request: bytes) -> bytes:
    ontology, order, time_limit = msgspec.json.decode(request, type=tuple[Ontology, list[int], float])
    return msgspec.json.encode(compute_subsumptions(Rules(ontology), order, Budget(time_limit)))


if __name__ == "__main__":
    sys.stdout.buffer.write(_handle_request(sys.stdin.buffer.read()))
