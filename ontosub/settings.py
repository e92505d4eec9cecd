"""What a user can choose about a run."""

from typing import Literal, get_args

from msgspec import Struct

from ontosub.errors import OntoSubError

Method = Literal["default", "forest", "mlp", "logistic", "svc", "distance"]


class Settings(Struct, frozen=True, kw_only=True):
    """The method and its options. The defaults suit every ontology."""

    method: Method = "default"
    embeddings: tuple[str, ...] = ("inme",)
    """Names from `ontosub.embeddings.EMBEDDINGS`. Several are concatenated."""
    dim: int | Literal["auto"] = 50
    """The size of each embedding. ``auto`` picks 50, 100 or 200 on validation edges."""
    self_matching: bool | Literal["auto"] = True
    seed: int = 0
    per_entity: int = 3
    """The most suggestions for one subject."""
    unfiltered: bool = False
    """Rank every entity, with no score floor and nothing hidden for being entailed or imported."""

    def __post_init__(self) -> None:
        if self.method not in get_args(Method):
            raise OntoSubError(f"There is no method named {self.method!r}. Choose from {', '.join(get_args(Method))}.")
        if not self.embeddings:
            raise OntoSubError("Choose at least one embedding.")
        if self.per_entity < 1:
            raise OntoSubError(f"The most suggestions per entity must be 1 or more, not {self.per_entity}.")
        if not 0 <= self.seed < 2**32:
            raise OntoSubError(f"The seed must be from 0 to {2**32 - 1}, not {self.seed}.")
