"""The data that the pages display for a proposal, an action or a decision."""

from collections.abc import Mapping, Sequence

from msgspec import Struct, structs

from ontosub.ontology import Edge, Entity
from ontosub.proposals import MissingParent, Proposal, parse_key
from ontosub.reasoning import Status
from ontosub.review.actions import Action, Decision
from ontosub.review.queue import ReviewStatus, index_suggestions
from ontosub.review.review import Review
from ontosub.suggestion import Suggestion

_MAX_OTHER_PARENTS = 5
_MIN_OTHER_PARENT_SCORE = 0.01


class Candidate(Struct, frozen=True):
    """A proposal with its score, terms and status. `subject` is None for a term that is not in the ontology."""

    proposal: Proposal
    suggestion: Suggestion
    subject: Entity | None
    parent: Entity
    review_status: ReviewStatus


class Details(Struct, frozen=True):
    """A proposal of any kind, with its history."""

    candidate: Candidate
    decision: Decision | None
    disagreements: Sequence[Decision]
    comments: Sequence[Decision]


class EdgeDetails(Struct, frozen=True):
    """The logical check and the alternatives of a `MissingParent`."""

    status: Status
    refusal: str
    """The reason that the edge cannot be accepted, or an empty string."""
    redundant_parents: list[Entity]
    """The asserted parents that would follow from the new one."""
    obsolete_parents: tuple[str, ...]
    """The IRIs of the subject's asserted parents that are deprecated."""
    other_candidates: list[Candidate]

    @property
    def replaceable_parents(self) -> tuple[str, ...]:
        """The IRIs of the parents that "Replace parent" removes."""
        return (*(entity.iri for entity in self.redundant_parents), *self.obsolete_parents)


def build_candidates(review: Review, suggestions: Mapping[str, Suggestion]) -> list[Candidate]:
    """Return a candidate for each of `suggestions` by proposal key, with its current score if it is in the queue."""
    queue, ontology = review.get_queue(), review.ontology
    candidates = []
    for key, suggestion in suggestions.items():
        edge = suggestion.edge
        if (row := queue.rows.get_index(key)) is not None and row < len(review.run.suggestions):
            suggestion = structs.replace(queue.rows.suggestions[row], score=float(queue.scores[row]))
        subject = ontology.entities[review.get_endpoint_ids(edge)[0]] if edge.subject else None
        parent = ontology.entities[ontology.class_ids[edge.parent]]
        candidates.append(Candidate(parse_key(key), suggestion, subject, parent, queue.get_status(key)))
    return candidates


def get_details(review: Review, key: str) -> Details:
    """Return the details of the proposal `key`, which need not be in the queue."""
    queue, edge = review.get_queue(), parse_key(key).edge
    (candidate,) = build_candidates(review, {key: _rank_parents(review, edge).get(key, Suggestion(edge, 0.0))})
    return Details(candidate, queue.decisions.get(key), queue.disagreements.get(key, ()), queue.comments.get(key, ()))


def get_edge_details(review: Review, edge: Edge) -> EdgeDetails:
    """Check `edge`, and list the parents that it can replace and the other candidates for its subject."""
    ontology, key = review.ontology, MissingParent(edge).key
    others = {k: s for k, s in _rank_parents(review, edge).items() if k != key and s.score >= _MIN_OTHER_PARENT_SCORE}
    return EdgeDetails(
        review.check_edge(edge),
        review.find_refusals([Decision(key, "accepted")]).get(key, ""),
        [ontology.entities[ontology.class_ids[iri]] for iri in review.find_redundant_parents(edge)],
        review.get_obsolete_parents(edge),
        build_candidates(review, others)[:_MAX_OTHER_PARENTS],
    )


def _rank_parents(review: Review, edge: Edge) -> dict[str, Suggestion]:
    return index_suggestions(review.run.parents_of(review.get_endpoint_ids(edge)[0], _MAX_OTHER_PARENTS + 1))


def get_label(review: Review, iri: str) -> str:
    """Return the label of the term `iri`, or `iri` if the ontology lacks it."""
    entity_id = review.ontology.class_ids.get(iri, review.ontology.individual_ids.get(iri))
    return iri if entity_id is None else review.ontology.entities[entity_id].label


def format_edge(review: Review, edge: Edge) -> str:
    """Return the labels of the two terms of `edge`, joined by an arrow."""
    return f"{get_label(review, edge.subject)} → {get_label(review, edge.parent)}"


def describe_action(review: Review, action: Action) -> tuple[str, str]:
    """Return the kind of `action`, such as "accepted" or "root mark", and a phrase for its target."""
    if action.root_marks:
        mark = action.root_marks[0]
        return "root mark" if mark.is_root else "root mark removed", get_label(review, mark.iri)
    last = action.decisions[-1]
    # Reverse and Other parent record a rejection and then the accept that it belongs to.
    if len(action.decisions) == 1 or action.decisions[0].reason in ("reversed", "other parent"):
        return last.verdict or "comment", format_edge(review, last.proposal.edge)
    kinds = {decision.verdict or "comment" for decision in action.decisions}
    return kinds.pop() if len(kinds) == 1 else "decided", f"{len(action.decisions):,} edges"


def describe_change(review: Review, decision: Decision) -> str:
    """Return a sentence on what recording `decision` would change."""
    author = f" ({decision.contributor})" if decision.contributor else ""
    if not decision.verdict:
        return f"{format_edge(review, decision.proposal.edge)}: comment “{decision.comment}”{author}"
    replacing = "".join(f", replacing {get_label(review, iri)}" for iri in decision.replaces)
    previous = review.get_queue().get_status(decision.key).label
    return f"{format_edge(review, decision.proposal.edge)}: from {previous} to {decision.verdict}{replacing}{author}"
