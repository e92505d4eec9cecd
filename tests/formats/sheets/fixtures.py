"""A small ontology, and builders of sheets for it."""

import io

import openpyxl

from ontosub.formats.sheets import parse_sheet
from ontosub.ontology import Edge, Entity, Ontology

ZOO = "http://example.org/zoo#"
GO_1, GO_2 = "http://purl.obolibrary.org/obo/GO_1", "http://purl.obolibrary.org/obo/GO_2"
XFO_45 = "http://example.org/xfo/XFO_45"
HAND_TOOL, LEGACY_HAND_TOOL = (f"http://purl.obolibrary.org/obo/EX_{name}" for name in ("#hand_tool", "hand_tool"))
LABELS = {
    **{ZOO + name: name.lower() for name in ("Animal", "Mammal", "Dog", "Fish", "Pet", "Bélier", "Søl", "Sřl")},
    ZOO + "Bat": "cricket bat",
    ZOO + "Chiroptera": "bat",
    "http://example.org/other#Pet": "positron emission tomography",
    GO_1: "process",
    GO_2: "growth",
    XFO_45: "saw",
    HAND_TOOL: "hand tool",
}
ONTOLOGY = Ontology(
    (
        *(Entity(iri, "class", label, definition=f"Any {label}.") for iri, label in sorted(LABELS.items())),
        Entity(ZOO + "rex", "individual", "Rex"),
    ),
    axioms=(Edge(ZOO + "Dog", ZOO + "Animal").to_axiom(), Edge(ZOO + "Dog", ZOO + "Pet").to_axiom()),
    deprecated={
        ZOO + "Cod": (ZOO + "Pisces",),
        ZOO + "Pisces": (ZOO + "Fish",),
        ZOO + "Beast": (),
        LEGACY_HAND_TOOL: (HAND_TOOL,),
    },
    prefixes={"": ZOO, "zoo": ZOO},
)
DOG_EDGE, FISH_EDGE = Edge(ZOO + "Dog", ZOO + "Mammal"), Edge(ZOO + "Fish", ZOO + "Mammal")


def parse_lines(*lines, encoding="utf-8"):
    return parse_sheet("\n".join(lines).encode(encoding), ONTOLOGY)


def build_workbook(**rows_by_worksheet):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for title, rows in rows_by_worksheet.items():
        worksheet = workbook.create_sheet(title)
        for row in rows:
            worksheet.append(row)
    return workbook


def save_workbook(workbook):
    workbook.save(buffer := io.BytesIO())
    return buffer.getvalue()


def parse_workbook(workbook):
    return parse_sheet(save_workbook(workbook), ONTOLOGY)


def get_accepted_edges(sheet, accept_all=False):
    return [row.edge for row in sheet.select_accepted_rows(accept_all)]


def get_verdicts(sheet):
    return {row.edge: row.verdict for row in sheet.rows}
