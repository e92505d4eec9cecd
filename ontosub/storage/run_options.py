"""The arguments of a run, as the database and archives store them."""

from msgspec import Struct

from ontosub.settings import Settings


class RunOptions(Struct, frozen=True, kw_only=True):
    """The parser's options and the ranker's settings."""

    language: str = "en"
    own: tuple[str, ...] | None = None
    """The IRI prefixes of the ontology's own terms, where the user has corrected the guess."""
    settings: Settings = Settings()
