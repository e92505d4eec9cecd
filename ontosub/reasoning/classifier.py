"""Classify an ontology with the cheapest method that is complete for its axioms."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from msgspec import structs

from ontosub.ontology import Ontology
from ontosub.progress import Progress, ignore_progress
from ontosub.reasoning.classification import Classification, ClassificationData
from ontosub.reasoning.external.process import IncompleteRunError
from ontosub.reasoning.external.rustdl_reasoner import classify_el_axioms
from ontosub.reasoning.external.tableau_process import classify_in_subprocess
from ontosub.reasoning.subsumption import Subsumptions, compute_subsumptions
from ontosub.reasoning.tableau import Budget, Rules
from ontosub.reasoning.told import can_clash, extract_told_hierarchy, is_primitive

_STAGE = "Reasoning"
_TIMEOUT_FACTOR = 6
"""rustdl has only a wall-clock timeout. It gets this multiple of `time_limit`, so that load rarely matters."""
_MAX_RUSTDL_CLOSURE_SIZE = 20_000_000
"""rustdl keeps every entailed pair in memory."""
_MIN_AXIOMS_FOR_SUBPROCESS = 20_000
"""From this axiom count, classification takes several times as long as starting a process."""


def classify(ontology: Ontology, *, time_limit: float = 10, progress: Progress = ignore_progress) -> Classification:
    """Compute the entailed hierarchy of `ontology`. The result's `summary` states any incompleteness.

    `time_limit`, in seconds, is converted to tableau steps, so the result does not depend on the machine's speed or
    load. If the steps run out, rustdl classifies the OWL 2 EL axioms.
    """
    progress(_STAGE, 0)
    subsumptions, disjoint_groups, class_ids = extract_told_hierarchy(ontology)
    subject_ids, parent_ids = (node_ids.tolist() for node_ids in subsumptions.edges)
    data = ClassificationData(
        entity_count=len(ontology.entities),
        node_count=subsumptions.size,
        subject_ids=subject_ids,
        parent_ids=parent_ids,
        disjoint_groups=disjoint_groups,
        can_clash=any(map(can_clash, ontology.axioms)),
    )
    told = Classification(ontology, data)
    if all(map(is_primitive, ontology.axioms)) and not told.unsatisfiable_mask.any():
        if warnings := describe_dropped_axioms(ontology):
            return _attach_summary(told, ["The axioms that were read entail only the stated hierarchy.", *warnings])
        sentence = "Nothing follows beyond the stated hierarchy and disjointness, so checks are exact."
        return _attach_summary(told, [sentence])

    rules = Rules(ontology)
    order = [entity_id for entity_id in told.closure.order.tolist() if entity_id < data.entity_count]
    result = _run_tableau(ontology, rules, order, time_limit, progress)
    data = _merge_result(data, result)
    sentences = [f"The built-in reasoner classified the ontology from its {len(ontology.axioms):,} logical axioms."]
    if result.undecided_count:
        sentences = [
            f"The built-in reasoner reached its limit on {result.undecided_count:,} of {len(order):,} entities, "
            "so some entailed edges and unsatisfiable classes may have been missed."
        ]
        try:
            if told.closure.min_pair_count > _MAX_RUSTDL_CLOSURE_SIZE:
                raise IncompleteRunError("was not run on so deep a hierarchy")
            timeout, heartbeat = _TIMEOUT_FACTOR * time_limit, lambda: progress(_STAGE, 0.9)
            data = _merge_result(data, classify_el_axioms(ontology.axioms, class_ids, timeout, heartbeat))
            sentences.append("For all classes, rustdl added what follows from the axioms in the OWL 2 EL profile.")
        except IncompleteRunError as error:
            sentences.append(f"rustdl {error}, so for those entities only what is stated or inherited is known.")
    data = structs.replace(data, needs_tableau=True, is_complete=not result.undecided_count)
    sentences += [*describe_incomplete_constructs(rules), *describe_dropped_axioms(ontology)]
    return _attach_summary(Classification(ontology, data, rules), sentences)


def describe_dropped_axioms(ontology: Ontology) -> list[str]:
    """Return a sentence on the logical content that is missing from `ontology.axioms`, if there is any."""
    counts = "; ".join(f"{kind} ({count:,})" for kind, count in sorted(ontology.dropped_axioms.items()))
    return [f"No reasoner sees these, so their consequences are unchecked: {counts}."] if counts else []


def describe_incomplete_constructs(rules: Rules) -> list[str]:
    """Return a sentence on the constructs in `rules` for which the tableau is incomplete, if there are any."""
    kinds = "; ".join(sorted(rules.incomplete_constructs, key=str.casefold))
    return [f"The built-in reasoner uses these only in part, or not at all: {kinds}."] if kinds else []


def _run_tableau(
    ontology: Ontology, rules: Rules, order: list[int], time_limit: float, progress: Progress
) -> Subsumptions:
    if len(ontology.axioms) >= _MIN_AXIOMS_FOR_SUBPROCESS:
        with suppress(IncompleteRunError, OSError):  # For example a full disk. This process gives the same result.
            return classify_in_subprocess(ontology, order, time_limit, lambda: progress(_STAGE, 0.5))
    return compute_subsumptions(rules, order, Budget(time_limit, lambda spent: progress(_STAGE, 0.9 * spent)))


def _merge_result(data: ClassificationData, result: Subsumptions) -> ClassificationData:
    subsumptions = sorted({*zip(data.subject_ids, data.parent_ids, strict=True), *result.subsumptions})
    return structs.replace(
        data,
        subject_ids=[subject for subject, _ in subsumptions],
        parent_ids=[parent for _, parent in subsumptions],
        unsatisfiable_ids=data.unsatisfiable_ids + result.unsatisfiable,
    )


def _attach_summary(classification: Classification, sentences: list[str]) -> Classification:
    summary = (*sentences, *_describe_result(classification))
    classification.data = structs.replace(classification.data, summary=summary)
    return classification


def _describe_result(classification: Classification) -> Iterator[str]:
    ontology = classification.ontology

    def format_labels(entity_ids: np.ndarray) -> str:
        labels = ", ".join(f"“{ontology.entities[entity_id].label}”" for entity_id in entity_ids[:3])
        return labels + (f" and {len(entity_ids) - 3:,} more" if len(entity_ids) > 3 else "")

    if len(classification.inferred):
        yield f"Direct edges that are inferred, and therefore not suggested: {len(classification.inferred):,}."
    is_inconsistent = classification.unsatisfiable_mask[ontology.class_count : len(ontology.entities)]
    individual_ids = ontology.class_count + np.flatnonzero(is_inconsistent)
    if len(individual_ids):
        yield f"The ontology is already inconsistent: what it says of {format_labels(individual_ids)} is contradictory."
    if len(classification.unsatisfiable):
        yield f"Already unsatisfiable: {format_labels(classification.unsatisfiable)}."
    if classification.is_mostly_unsatisfiable:
        yield "That is most classes, so their suggestions are checked only against the stated hierarchy."
    elif len(individual_ids) or len(classification.unsatisfiable):
        yield "These get no suggestions until they are repaired. Other edges are checked for new contradictions."
