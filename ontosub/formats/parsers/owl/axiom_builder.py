"""Build a module from the syntax tree that Functional syntax and OWL/XML share."""

from ontosub.formats.parsers.errors import ReadError, quote_text
from ontosub.formats.parsers.grammar import AXIOM_SHAPES, ENTITY_KINDS, MalformedError, make_construct, make_expression
from ontosub.formats.parsers.module import SWRL_RULES, Module
from ontosub.ontology import Literal, Term

_RULE_KINDS = ("DLSafeRule", "DescriptionGraphRule", "DescriptionGraph")
_SKIPPED_KINDS = {
    "Annotation",
    "SubAnnotationPropertyOf",
    "AnnotationPropertyDomain",
    "AnnotationPropertyRange",
    "Declaration",
    "Variable",
    "Body",
    "Head",
    *_RULE_KINDS,
}


class AxiomBuilder:
    """Receives each construct in post-order, and adds axioms, declarations and imports to `module`."""

    def __init__(self, module: Module) -> None:
        self.module = module

    def build_construct(self, kind: str, operands: list[Term]) -> Term | None:
        """Return the expression of `kind` with `operands`. Any other construct is recorded or skipped."""
        try:
            if kind == "AnnotationAssertion":
                self.add_annotation_assertion(operands)
            elif kind in AXIOM_SHAPES:
                self.module.axioms.append(make_construct(kind, *operands))
            elif kind in _SKIPPED_KINDS or kind.endswith("Atom"):
                self.module.dropped_axioms[SWRL_RULES] += kind in _RULE_KINDS
            elif kind in ENTITY_KINDS or kind == "Import":
                if len(operands) != 1 or not isinstance(iri := operands[0], str):
                    raise MalformedError(kind)
                if kind == "Import":
                    self.module.imports.append(iri)
                elif not iri.startswith("_:"):
                    self.module.declared[kind].add(iri)
            else:
                return make_expression(kind, *operands)
        except MalformedError:
            raise ReadError(f"{quote_text(kind)} is not OWL 2, or not with these operands") from None
        return None

    def add_annotation_assertion(self, operands: list[Term]) -> None:
        match operands:
            case [str(predicate), str(subject), str() | Literal() as value]:
                self.module.add_annotation(subject, predicate, value)
            case _:
                raise MalformedError(operands)
