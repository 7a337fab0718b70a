"""A table as a sheet to edit, a card to print or a page to share."""

from ..lazy import Dataset
from ..registry import Views, not_yet
from ..results.kinds import TABLE
from ..write.charts.card import draw_card
from ..write.charts.page import page
from ..write.charts.sheets import chart_csv, markdown, values_csv
from ..write.formats import Formats, pictures


def _workbook(dataset: Dataset) -> bytes:
    from ..write.charts.workbook import workbook  # openpyxl is slow to import.

    return workbook(dataset)


# These need only `play` and the rules, so they serve any dataset that has a chart.
CHART_FORMATS: Formats = {".csv": chart_csv, ".md": markdown, ".xlsx": _workbook}

_FILES = CHART_FORMATS | {".html": page} | pictures(draw_card)
_WITH_VALUES = Views(TABLE, not_yet, not_yet, _FILES | {".csv": values_csv})
VIEWS = (Views(TABLE, not_yet, not_yet, _FILES, _WITH_VALUES),)
