"""Which edges an evaluation hides, and which of those it may score."""

import random
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from ontosub.errors import OntoSubError
from ontosub.ontology import Edge, Ontology, Relation
from ontosub.ontology.axioms import iter_conjuncts
from ontosub.ontology.words import derive_label


class SplitError(OntoSubError):
    """The ontology cannot be split, or a split does not fit it."""


class Split(Struct, frozen=True):
    """Edges of one relation, divided as in section 6.2 of the self-matching paper."""

    train: tuple[Edge, ...]
    valid: tuple[Edge, ...]
    test: tuple[Edge, ...]
    hidden: tuple[Edge, ...]
    """Every edge outside `train`. Those that other axioms or IRIs leak are in neither `valid` nor `test`."""


def split_edges(ontology: Ontology, seed: int = 0, relation: Relation | None = None) -> Split:
    """Split the asserted edges of `ontology` 70/10/20. `relation` defaults to the one with more scorable edges."""
    asserted = [ontology.edge(*pair) for pair in zip(*(ids.tolist() for ids in ontology.hierarchy.edges), strict=True)]
    scorable = set(asserted) - _find_leaked_edges(ontology, asserted)
    relation = relation or (
        "type" if 2 * sum(edge.relation == "type" for edge in scorable) > len(scorable) else "subclass"
    )
    edges = sorted(edge for edge in asserted if edge.relation == relation)
    random.Random(seed).shuffle(edges)
    train_end, valid_end = int(0.7 * len(edges)), int(0.8 * len(edges))
    valid, test = (
        tuple(filter(scorable.__contains__, part)) for part in (edges[train_end:valid_end], edges[valid_end:])
    )
    return Split(tuple(edges[:train_end]), valid, test, tuple(edges[train_end:]))


def read_split(directory: Path | str, ontology: Ontology) -> Split:
    """Read ``train.tsv``, ``valid.tsv``, ``test.tsv`` and any ``all.tsv`` in `directory`, with two IRIs per line.

    `ontology` may still hold the hidden edges, or be without them already.
    """
    directory = Path(directory)
    train, valid, test = (_read_pairs(directory / f"{part}.tsv") for part in ("train", "valid", "test"))
    all_pairs = _read_pairs(directory / "all.tsv") if (directory / "all.tsv").exists() else []
    if set(train) & {*valid, *test}:
        raise SplitError(f"In {directory}, train.tsv holds edges that are also in valid.tsv or test.tsv.")

    def count_known(relation: Relation) -> int:
        return sum(ontology.get_endpoint_ids(Edge(*pair, relation)) is not None for pair in train + test)

    relation: Relation = "type" if count_known("type") > count_known("subclass") else "subclass"
    if 2 * count_known(relation) < len(train + test):
        raise SplitError(
            f"Most edges in {directory} name terms that this ontology lacks. Is it another ontology's split?"
        )
    hidden = sorted({*all_pairs, *valid, *test} - set(train))
    return Split(*(tuple(Edge(*pair, relation) for pair in part) for part in (train, valid, test, hidden)))


def _read_pairs(path: Path) -> list[tuple[str, str]]:
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except OSError as error:
        raise SplitError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise SplitError(f"{path} is not UTF-8 text.") from error
    pairs = []
    for number, line in enumerate(lines, start=1):
        cells = [cell.strip() for cell in line.strip().split("\t")]
        if len(cells) == 2:
            pairs.append((cells[0], cells[1]))
        elif any(cells):
            raise SplitError(f"{path}, line {number}: expected a subject and a parent, with a tab between them.")
    return pairs


def _find_leaked_edges(ontology: Ontology, edges: Iterable[Edge]) -> set[Edge]:
    """Return the `edges` that a logical definition repeats, and memberships such as ``Lysine_100 : Lysine``."""
    leaked = {edge for edge in edges if edge.relation == "type" and _is_trivial(ontology, edge)}
    for axiom in ontology.axioms:
        if axiom.kind == "EquivalentClasses":
            pairs = [(name, other) for name in axiom.args for other in axiom.args]
        elif axiom.kind == "SubClassOf" and not isinstance(axiom.args[1], str):
            pairs = [(axiom.args[0], axiom.args[1])]
        else:
            continue
        for name, expression in pairs:
            if isinstance(name, str):
                leaked.update(Edge(name, part) for part in iter_conjuncts(expression) if isinstance(part, str))
    return leaked


def _is_trivial(ontology: Ontology, edge: Edge) -> bool:
    """Whether the individual's IRI starts with its class's name. Opaque IRIs that share a prefix do not count."""
    name = _normalize_name(derive_label(edge.subject))
    parent_names = derive_label(edge.parent), ontology.entities[ontology.class_ids[edge.parent]].label
    return any(parent_name and name.startswith(parent_name) for parent_name in map(_normalize_name, parent_names))


def _normalize_name(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
