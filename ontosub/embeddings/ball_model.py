"""The n-ball model of ELEm (Kulmanov et al., 2019): a class is a ball, and a role is a translation."""

import torch
from torch import Tensor
from torch.nn.functional import embedding, normalize

from ontosub.embeddings.gradient_descent import sample_rows
from ontosub.embeddings.normal_forms import Form, NormalForms

_MARGIN = -0.1
"""The paper's gamma. A negative margin puts a subclass's ball strictly inside its superclass's."""
_INITIAL_RADIUS = 0.1


class BallModel:
    """The weights for `forms`, and the geometric loss of each normal form.

    Attributes:
        centers: Shape (classes, dim). A penalty keeps them near the unit sphere.
        radii: Shape (classes, 1). The absolute value is the radius.
        translations: Shape (roles, dim).
    """

    def __init__(self, forms: NormalForms, dim: int, rng: torch.Generator) -> None:
        self._rng, device = rng, rng.device
        self._rows = {form: torch.tensor(rows, device=device) for form, rows in forms.rows.items() if rows}
        self.centers, self.translations = (
            normalize(torch.randn(len(ids), dim, generator=rng, device=device)).requires_grad_()
            for ids in (forms.class_ids, forms.role_ids)
        )
        self.radii = torch.full((len(self.centers), 1), _INITIAL_RADIUS, device=device, requires_grad=True)

    def compute_loss(self, fraction: float) -> Tensor:
        """Return the summed loss on a random `fraction` of the rows of each normal form."""
        batches = {form: sample_rows(rows, fraction, self._rng) for form, rows in self._rows.items()}
        return torch.stack([self._compute_form_loss(form, batch).sum() for form, batch in batches.items()]).sum()

    def _compute_form_loss(self, form: Form, rows: Tensor) -> Tensor:
        """Return the loss of each of `rows`. `c`, `d` and `e` are centers, named as in `form`."""
        columns, translation = list(rows.unbind(dim=1)), torch.zeros((), device=rows.device)
        if "R" in form:
            translation = embedding(columns.pop(1 if form == "C ⊑ ∃R.D" else 0), self.translations)
        if form == "C ⊑ ∃R.D":  # A random filler gives a negative example.
            columns.append(torch.randint(len(self.centers), (len(rows),), generator=self._rng, device=rows.device))
        class_ids = torch.stack(columns)
        centers, radii = embedding(class_ids, self.centers), embedding(class_ids, self.radii)[..., 0].abs()
        (c, d, *_), (c_radius, d_radius, *_) = centers.unbind(), radii.unbind()
        e, e_radius = centers[-1], radii[-1]
        match form:
            case "C ⊑ D":
                violations = [(c - d).norm(dim=1) + c_radius - d_radius]
            case "C ⊓ D ⊑ E":
                violations = [
                    (c - d).norm(dim=1) - c_radius - d_radius,
                    (c - e).norm(dim=1) - c_radius,
                    (d - e).norm(dim=1) - d_radius,
                    c_radius.minimum(d_radius) - e_radius,
                ]
            case "C ⊑ ∃R.D":
                violations = [
                    (c + translation - d).norm(dim=1) + c_radius - d_radius,
                    c_radius + e_radius - (c + translation - e).norm(dim=1),
                ]
            case "∃R.C ⊑ D":
                violations = [(c - translation - d).norm(dim=1) - c_radius - d_radius]
            case "C ⊓ D ⊑ ⊥":
                violations = [c_radius + d_radius - (c - d).norm(dim=1)]
        return (torch.stack(violations) - _MARGIN).relu().sum(dim=0) + (centers.norm(dim=2) - 1).abs().sum(dim=0)
