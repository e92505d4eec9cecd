"""Review sheets: suggestions serialized as TSV, CSV or XLSX, and verdicts parsed from them."""

from ontosub.formats.sheets.markdown import markdown_summary
from ontosub.formats.sheets.model import Sheet, SheetError, SheetRow, Verdict
from ontosub.formats.sheets.parser import parse_sheet
from ontosub.formats.sheets.review_detection import contains_review
from ontosub.formats.sheets.serializer import SHEET_FORMATS, SheetFormat, format_comment, serialize_sheet

__all__ = [
    "SHEET_FORMATS",
    "Sheet",
    "SheetError",
    "SheetFormat",
    "SheetRow",
    "Verdict",
    "contains_review",
    "format_comment",
    "markdown_summary",
    "parse_sheet",
    "serialize_sheet",
]
