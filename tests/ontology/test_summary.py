import subprocess
import sys

from ontosub.formats import read
from ontosub.ontology.summary import Namespace, summarize_ontology


def test_counts_match_expected_values(cases):
    summary = summarize_ontology(read(cases / "formats" / "base.obo"))
    assert (summary.memberships, summary.defined, summary.deprecated, summary.properties) == (2, 1, 1, 1)
    assert summary.axioms == {"SubClassOf": 9, "ClassAssertion": 2, "DisjointClasses": 1, "EquivalentClasses": 1}
    assert summary.namespaces == (Namespace("http://example.org/EX_", 13, 13),)


def test_the_languages_are_listed(cases):
    assert set(summarize_ontology(read(cases / "multilingual-labels.owl")).languages) == {"ar", "en-gb", "ru", "zh"}


def test_summary_imports_no_numerical_library(cases):
    script = (
        "import sys; from ontosub.formats import read; from ontosub.ontology.summary import summarize_ontology;"
        "summarize_ontology(read(sys.argv[1]));"
        "print(*{'scipy', 'torch', 'sklearn', 'pandas', 'owlready2'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, cases / "formats" / "base.ttl"]).strip() == b""
