"""Builders for inline test ontologies, and accessors for their models."""

import io
import zipfile

from ontosub.formats import Upload, read
from ontosub.ontology.axioms import to_functional_syntax

EX = "http://example.org/tools#"
OBO = "http://purl.obolibrary.org/obo/"
PREFIXES = {
    "": EX,
    "obo": OBO,
    "owl": "http://www.w3.org/2002/07/owl#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "oio": "http://www.geneontology.org/formats/oboInOwl#",
}
BASE_EXTENSIONS = ["jsonld", "nt", "obo", "obographs.json", "ofn", "omn", "owl.gz", "owx", "rdfxml.owl", "ttl", "zip"]
UNCOMPRESSED_EXTENSIONS = [extension for extension in BASE_EXTENSIONS if not extension.endswith(("gz", "zip"))]


def build_turtle(body):
    return " ".join(f"@prefix {prefix}: <{iri}> ." for prefix, iri in PREFIXES.items()) + f"\n{body}\n"


def build_ofn(body):
    return " ".join(f"Prefix({prefix}:=<{iri}>)" for prefix, iri in PREFIXES.items()) + f" Ontology(\n{body}\n)\n"


def build_omn(body):
    return " ".join(f"Prefix: {prefix}: <{iri}>" for prefix, iri in PREFIXES.items()) + f" Ontology:\n{body}\n"


def build_rdfxml(body, doctype=""):
    namespaces = " ".join(f'xmlns{":" if prefix else ""}{prefix}="{iri}"' for prefix, iri in PREFIXES.items())
    return f'<?xml version="1.0"?>{doctype}<rdf:RDF {namespaces} xml:base="{EX[:-1]}">\n{body}\n</rdf:RDF>\n'


def build_owlxml(body, doctype=""):
    return f'{doctype}<Ontology xmlns="{PREFIXES["owl"]}" xml:base="{EX[:-1]}">\n{body}\n</Ontology>\n'


def build_zip(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def build_upload(files):
    return Upload.from_files({name: text.encode() if isinstance(text, str) else text for name, text in files.items()})


def read_snippet(content, **options):
    return read(build_upload({"tools.owl": content}), **options)


def strip_namespaces(text):
    for iri in PREFIXES.values():
        text = text.replace(iri, "")
    return text


def format_axioms(ontology):
    """Return the axioms in Functional syntax, with local names."""
    return {
        strip_namespaces(to_functional_syntax(axiom)).replace("<", "").replace(">", "") for axiom in ontology.axioms
    }


def get_local_names(ontology, **expected_fields):
    entities = (
        e for e in ontology.entities if all(getattr(e, field) == value for field, value in expected_fields.items())
    )
    return {strip_namespaces(entity.iri) for entity in entities}


def get_model(ontology):
    """Return the fields of `ontology` that must not depend on the format."""
    return {
        field: getattr(ontology, field) for field in ("entities", "axioms", "annotations", "deprecated", "properties")
    }
