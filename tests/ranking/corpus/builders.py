from hypothesis import strategies as st

from ontosub.ontology import Entity, Ontology

label_lists = st.lists(st.lists(st.sampled_from("abcde"), min_size=1, max_size=4).map(" ".join), min_size=2, max_size=7)


def build_labelled_ontology(names, definitions=None):
    """Return classes with the labels in `names`, whose ids are their indices."""
    pairs = zip(names, definitions or [""] * len(names), strict=True)
    return Ontology(tuple(Entity(f"urn:{i:03}", "class", name, (), text) for i, (name, text) in enumerate(pairs)))
