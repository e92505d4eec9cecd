"""The form for the options of a run."""

import streamlit as st
from msgspec import structs

from ontosub.analysis.evaluation import DIMENSIONS
from ontosub.embeddings import EMBEDDINGS
from ontosub.ontology.summary import Summary
from ontosub.settings import Settings
from ontosub.storage.run_options import RunOptions
from ontosub.ui.evaluation.summary import METHOD_LABELS

_MAX_NAMESPACES = 200
_SELF_MATCHING_LABELS: dict[bool | str, str] = {True: "On", False: "Off", "auto": "Choose on validation edges"}


def render_run_options(key: str, defaults: RunOptions, summary: Summary | None = None) -> RunOptions:
    """Render the form with `defaults`, and return its state. `summary` supplies the file's languages and prefixes."""
    language = st.selectbox(
        "Language of the labels",
        list(dict.fromkeys([defaults.language, *(summary.languages if summary else ())])),
        accept_new_options=True,
        key=f"{key}-language",
        help="Choose one, or type a tag such as de or zh.",
    )
    entity_counts = {space.prefix: space.entities for space in summary.namespaces[:_MAX_NAMESPACES]} if summary else {}
    own_prefixes = st.multiselect(
        "IRI prefixes of the ontology's own terms",
        list(dict.fromkeys([*(defaults.own or ()), *entity_counts])),
        defaults.own,
        lambda prefix: f"{prefix} ({entity_counts[prefix]:,})" if prefix in entity_counts else prefix,
        accept_new_options=True,
        key=f"{key}-own",
        placeholder="Left empty, OntoSub works them out",
        help="Other terms count as imported: they can be parents, but get no suggestions.",
    )
    settings = _render_settings(key, defaults.settings)
    return RunOptions(
        language=language.strip() or "en", own=tuple(map(str.strip, own_prefixes)) or None, settings=settings
    )


def _render_settings(key: str, defaults: Settings) -> Settings:
    methods, dimensions, flags = list(METHOD_LABELS), [*DIMENSIONS, "auto"], list(_SELF_MATCHING_LABELS)
    method_index, flag_index = methods.index(defaults.method), flags.index(defaults.self_matching)
    method = st.selectbox("Method", methods, method_index, METHOD_LABELS.__getitem__, key=f"{key}-method")
    overrides: dict[str, object] = {}
    if method != "default":
        embeddings = st.multiselect(
            "Embeddings",
            list(EMBEDDINGS),
            defaults.embeddings,
            key=f"{key}-embeddings",
            help="Several are concatenated.",
        )
        left, right = st.columns(2)
        overrides = {
            "embeddings": tuple(embeddings) or Settings().embeddings,
            "dim": left.selectbox("Dimensions", dimensions, dimensions.index(defaults.dim), key=f"{key}-dim"),
            "self_matching": right.selectbox(
                "Self-matching", flags, flag_index, _SELF_MATCHING_LABELS.__getitem__, key=f"{key}-self"
            ),
        }
    left, right = st.columns(2)
    per_entity = left.number_input("Most suggestions a term", 1, 50, defaults.per_entity, key=f"{key}-per-entity")
    seed = right.number_input("Seed", 0, 2**31 - 1, defaults.seed, key=f"{key}-seed")
    return structs.replace(Settings(), method=method, per_entity=per_entity, seed=seed, **overrides)
