"""A chart's cells as JSON. Commands take these from the table's report."""

from ...tables.reports.table import cells_where
from ...tables.reports.table import nested_by_cell as by_cell

__all__ = ["by_cell", "cells_where"]
