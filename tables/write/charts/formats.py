"""A table as a sheet to edit, a card to print or a page to share."""

from ...lazy import Dataset
from ...results.kinds.table import TABLE
from ..formats import Formats, Views, not_yet, pictures
from .card import draw_card
from .page import page
from .sheets import chart_csv, markdown, values_csv


def _workbook(dataset: Dataset) -> bytes:
    from .workbook import workbook  # openpyxl is slow to import.

    return workbook(dataset)


# These need only `play` and the rules, so they serve any dataset that has a chart.
CHART_FORMATS: Formats = {".csv": chart_csv, ".md": markdown, ".xlsx": _workbook}

_FILES = CHART_FORMATS | {".html": page} | pictures(draw_card)
_WITH_VALUES = Views(TABLE, not_yet, not_yet, _FILES | {".csv": values_csv})
VIEWS = (Views(TABLE, not_yet, not_yet, _FILES, _WITH_VALUES),)
