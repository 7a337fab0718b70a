"""`bjlab show`. It has a file to itself, so that it starts without the simulator."""

from pathlib import Path

from ...tables import InputError, load
from ...tables.results.kinds import TABLE
from ...tables.results.schema import kind_of
from ...tables.write.formats import NETCDF
from .. import outputs
from ..options import Json, Outputs
from ..presenting import present


def command(
    file: Path, /, *, values: bool = False, output: Outputs = (), json: Json = False
) -> None:
    """Print a stored table or any other result, or write it as a card, a page or a sheet.

    Args:
        file: A table that `bjlab solve` stored, or the .nc file of any other command.
        values: Also print each action's EV and interval, and put them in a CSV output.
        output: .csv, .md, .xlsx, .html, .png, .svg, .pdf or .nc. May be repeated.
            A result that is no table has the formats of its own command.
    """
    stored = load(file)
    kind = kind_of(stored)
    if values and kind != TABLE.name:
        raise InputError(f"--values is for a table, and {file} holds {kind}: try --json")
    # A .nc file may be written over itself, which loses nothing and brings its format up to date.
    outputs.prepare(kind, output, inputs=[] if file.suffix.lower() == NETCDF else [file])
    present(stored, output, as_json=json, values=values)
