"""Writers, which turn a dataset into a file's bytes, and the two common sorts: CSV and pictures."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, Protocol, runtime_checkable

from ..lazy import Dataset, pd, xr
from ..results.rows import rows_along
from .text import csv_text, make_labels_literal

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Writer = Callable[[Dataset], bytes]
Formats = dict[str, Writer]  # By extension
Draw = Callable[["Figure", Dataset], None]  # It sets the figure's size, and fills it.

PICTURES = (".png", ".svg", ".pdf")
REPORT_FORMATS = (".md", ".pdf", ".xlsx")
NETCDF = ".nc"


def csv_bytes(rows: pd.DataFrame) -> bytes:
    """Write rows as CSV. NaN becomes an empty field, and no text can be taken for a formula."""
    fields = [list(map(_csv_field, row)) for row in rows.itertuples(index=False)]
    safe_rows = pd.DataFrame(fields, columns=list(map(_csv_field, rows.columns)), dtype=object)
    return safe_rows.to_csv(index=False, lineterminator="\r\n").encode()


def _csv_field(value: object) -> object:
    return csv_text(value) if isinstance(value, str) else value


def csv_along(dim: str) -> Writer:
    """Make a writer of a CSV that has a row for each item of one dimension."""
    return lambda dataset: csv_bytes(rows_along(dataset, dim))


class Picture(NamedTuple):
    """A writer that draws a result, and saves the figure in one format."""

    draw: Draw
    file_format: str

    def __call__(self, dataset: xr.Dataset) -> bytes:
        from .figure import figure_bytes

        return figure_bytes(self.figure(dataset), self.file_format)

    def figure(self, dataset: xr.Dataset) -> Figure:
        return make_figure(lambda figure: self.draw(figure, dataset))


@runtime_checkable
class Drawable(Protocol):
    """A record that has a picture, such as a grade. The solver defines those."""

    def _draw(self, figure: Figure) -> None: ...


def make_figure(draw: Callable[[Figure], None]) -> Figure:
    """Make a figure in the house style, and have `draw` fill it."""
    from .figure import ShownFigure, house_style

    with house_style():
        figure = ShownFigure(layout="constrained")
        draw(figure)
        make_labels_literal(figure)
    return figure


def pictures(draw: Draw) -> Formats:
    """Make a writer for each format of picture."""
    return {suffix: Picture(draw, suffix[1:]) for suffix in PICTURES}
