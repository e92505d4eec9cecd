"""ELEm: n-balls trained on the EL normal forms."""

from ontosub.embeddings.embedding import Embedder, Embedding, require_axioms
from ontosub.embeddings.normal_forms import NormalForms
from ontosub.ontology import Ontology
from ontosub.progress import Progress
from ontosub.threads import limit_native_threads


def embed_normal_forms(ontology: Ontology, dim: int, seed: int, progress: Progress) -> Embedding:
    """Return the center of each entity's ball."""
    import torch

    from ontosub.embeddings.ball_model import BallModel
    from ontosub.embeddings.gradient_descent import minimize_loss, select_device

    forms = NormalForms(ontology)
    require_axioms(row_count := sum(map(len, forms.rows.values())))
    with limit_native_threads():
        model = BallModel(forms, dim, torch.Generator(select_device()).manual_seed(seed))
        minimize_loss([model.centers, model.radii, model.translations], model.compute_loss, row_count, progress)
    return Embedding(model.centers.detach().cpu().numpy()[forms.entity_class_ids])


EMBEDDERS: dict[str, Embedder] = {"elem": embed_normal_forms}
