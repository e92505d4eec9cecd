"""The logical status of a candidate edge."""

from enum import IntEnum


class Status(IntEnum):
    """The result of a logical check of one edge. Arrays of statuses hold these integers."""

    OK = 0
    ENTAILED = 1
    CYCLE = 2
    UNSATISFIABLE = 3
    CONFINING = 4
    """Only `screen` returns this. The edge is not known to be wrong, but nominals prevent a proof of safety."""

    @property
    def sentence(self) -> str:
        """A description for a curator."""
        return _SENTENCES[self]


_SENTENCES = {
    Status.OK: "This edge is new, and no contradiction was found.",
    Status.ENTAILED: "This edge already follows from the ontology and the accepted edges.",
    Status.CYCLE: "This edge would close a cycle, making two different classes equivalent.",
    Status.UNSATISFIABLE: "This edge would make a class unsatisfiable, or the ontology inconsistent.",
    Status.CONFINING: "Named individuals limit how many instances are possible here, so this edge may not be safe.",
}
