"""Converts the accepted proposals into axiom changes."""

from ontosub.ontology import AxiomChange
from ontosub.review.queue import ReviewStatus
from ontosub.review.review import Review


def list_accepted_changes(review: Review, default_contributor: str | None = None) -> list[AxiomChange]:
    """Return the changes of the accepts that the upload does not reflect yet, even if it lacks their terms.

    They carry their contributor and date only if `default_contributor` is given, which replaces an empty one.
    """
    queue, changes = review.get_queue(), []
    for key, decision in queue.decisions.items():
        if decision.verdict == "accepted" and queue.get_status(key) not in (ReviewStatus.DONE, ReviewStatus.REJECTED):
            provenance = (
                () if default_contributor is None else (decision.contributor or default_contributor, decision.date)
            )
            changes += decision.proposal.to_changes(decision.replaces, *provenance)
    return changes
