"""The namespaces and IRIs that have a meaning to the parsers."""

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
XML = "http://www.w3.org/XML/1998/namespace"
SWRL = "http://www.w3.org/2003/11/swrl#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
DC = "http://purl.org/dc/elements/1.1/"
DCTERMS = "http://purl.org/dc/terms/"
OBO = "http://purl.obolibrary.org/obo/"
OIO = "http://www.geneontology.org/formats/oboInOwl#"

BUILT_IN_NAMESPACES = (RDF, RDFS, OWL, XSD, SWRL)
"""The reserved vocabulary. An IRI in these namespaces is never an entity."""
STANDARD_PREFIXES = {"rdf": RDF, "rdfs": RDFS, "owl": OWL, "xsd": XSD}

TYPE = RDF + "type"
THING = OWL + "Thing"
LABEL = RDFS + "label"
COMMENT = RDFS + "comment"
DEPRECATED = OWL + "deprecated"
DEFINITION = OBO + "IAO_0000115"
REPLACED_BY = OBO + "IAO_0100001"
ALTERNATIVE_ID = OIO + "hasAlternativeId"
XREF = OIO + "hasDbXref"
IN_SUBSET = OIO + "inSubset"
OBO_NAMESPACE = OIO + "hasOBONamespace"
