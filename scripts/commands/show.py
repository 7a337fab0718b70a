"""`bjlab show`."""

from pathlib import Path

from ...tables import InputError, load, rules_of
from ...tables.counting.kinds import INDICES
from ...tables.exporting import NETCDF
from ...tables.files import blaming
from ...tables.results.kinds import TABLE
from ...tables.results.schema import kind_of
from ...tables.write.charts.layout import index_layout
from .. import outputs
from ..options import Json, Outputs
from ..terminal.charts import show_table, show_values, table_fields
from ..terminal.grid import chart_view
from ..terminal.screen import facts, print_json, show


def command(
    file: Path, /, *, values: bool = False, output: Outputs = (), json: Json = False
) -> None:
    """Print a stored table or stored indices, or write them as a card, a page or a sheet.

    Args:
        file: A table that `bjlab solve` stored, or indices from `bjlab count indices`.
        values: Also print each action's EV and interval, and put them in a CSV output.
        output: .csv, .md, .xlsx, .html, .png, .svg, .pdf or .nc. May be repeated. Indices have
            no .md, .xlsx or .html.
    """
    stored, inputs = load(file), [] if file.suffix.lower() == NETCDF else [file]
    if kind_of(stored) == INDICES.name:
        from .count.indices import print_indices, summary_of  # It brings the simulator.

        if values:
            raise InputError(f"--values is for a table, and {file} holds indices: try --json")
        outputs.prepare(INDICES.name, output, inputs=inputs)
        with outputs.writing(stored, output):
            if json:
                return print_indices(stored)
            view = chart_view(index_layout(stored), side_by_side=False)
            return show(view, "", facts(summary_of(stored)))
    with blaming(file):
        table = TABLE.checked(stored)
    outputs.prepare(TABLE.name, output, inputs=inputs)
    with outputs.writing(table, output, values=values):
        if json:
            return print_json(rules_of(table), **table_fields(table, values=values))
        show_table(table)
        return show_values(table) if values else None
