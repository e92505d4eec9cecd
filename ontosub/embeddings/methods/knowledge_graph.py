"""TransE, TransR and DistMult on the ontology's RDF graph, with PyKEEN's models."""

from collections import Counter, defaultdict
from functools import partial
from itertools import count
from typing import Any

from ontosub.embeddings.embedding import Embedder, Embedding, require_axioms
from ontosub.embeddings.projection import build_rdf_graph
from ontosub.ontology import Ontology
from ontosub.progress import Progress
from ontosub.threads import limit_native_threads

_MARGIN = 1.0


def embed_rdf_graph(model_name: str, ontology: Ontology, dim: int, seed: int, progress: Progress) -> Embedding:
    """Train the PyKEEN model `model_name` with a margin ranking loss and one corrupted triple per triple."""
    import torch
    from pykeen.models import model_resolver
    from pykeen.triples import KGInfo

    from ontosub.embeddings.gradient_descent import minimize_loss, sample_rows, select_device

    node_ids, id_triples = _index_triples(ontology)
    require_axioms(len(id_triples))
    device = select_device()
    triples, rng = torch.tensor(id_triples, device=device), torch.Generator(device).manual_seed(seed)
    graph = KGInfo(len(node_ids), int(triples[:, 1].max()) + 1, create_inverse_triples=False)
    sizes = {"embedding_dim": dim} | ({"relation_dim": dim} if model_name == "transr" else {})

    def compute_loss(fraction: float) -> torch.Tensor:
        model.post_parameter_update()
        batch = sample_rows(triples, fraction, rng)
        batch = batch[batch[:, 1].argsort(stable=True)]
        endpoints = batch[:, None, ::2].repeat(1, 2, 1)
        corrupted_sides = torch.randint(2, (len(batch),), generator=rng, device=device)
        replacements = torch.randint(len(node_ids), (len(batch),), generator=rng, device=device)
        endpoints[torch.arange(len(batch), device=device), 1, corrupted_sides] = replacements
        # Scoring one relation at a time lets TransR multiply by one matrix, instead of gathering one per triple.
        relations, triple_counts = batch[:, 1].unique_consecutive(return_counts=True)
        groups = model.entity_representations[0](endpoints).split(triple_counts.tolist())
        scores = []
        for relation, group in zip(relations[:, None], groups, strict=True):
            parts = tuple(representation(relation) for representation in model.relation_representations)
            heads, tails = group.unbind(dim=2)
            scores.append(model.interaction(heads, parts if len(parts) > 1 else parts[0], tails))
        positive, negative = torch.cat(scores).unbind(dim=1)
        return (_MARGIN + negative - positive).relu().mean() + model.collect_regularization_term()

    with limit_native_threads():
        model: Any = model_resolver.make(model_name, sizes, triples_factory=graph, random_seed=seed).to(device)
        minimize_loss(model.parameters(), compute_loss, len(triples), progress)
    entity_rows = torch.tensor([node_ids[entity.iri] for entity in ontology.entities], device=device)
    return Embedding(model.entity_representations[0](entity_rows).detach().cpu().numpy())


def _index_triples(ontology: Ontology) -> tuple[dict[str, int], list[tuple[int, int, int]]]:
    """Return the id of each node, and the triples as ids. A literal that occurs once links nothing, and is dropped."""
    triples = build_rdf_graph(ontology)
    degrees = Counter(node for subject, _, target in triples for node in (subject, target))
    node_ids: dict[str, int] = defaultdict(count().__next__)
    relation_ids: dict[str, int] = defaultdict(count().__next__)
    entity_iris = {entity.iri: node_ids[entity.iri] for entity in ontology.entities}
    return node_ids, [
        (node_ids[subject], relation_ids[relation], node_ids[target])
        for subject, relation, target in triples
        if degrees[target] > 1 or target in entity_iris
    ]


EMBEDDERS: dict[str, Embedder] = {name: partial(embed_rdf_graph, name) for name in ("transe", "transr", "distmult")}
