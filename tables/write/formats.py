"""What a writer is, and the two sorts that every topic uses: rows as CSV, and pictures."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, runtime_checkable

from ..lazy import Dataset, pd, xr
from ..results.by_count import rows_along
from ..results.schema import Kind
from .report.document import Report
from .text import csv_text, make_labels_literal

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Writer = Callable[[Dataset], bytes]
Formats = dict[str, Writer]  # By extension
Draw = Callable[["Figure", Dataset], None]  # It sets the figure's size, and fills it.

PICTURES = (".png", ".svg", ".pdf")


REPORT_FORMATS = (".md", ".pdf", ".xlsx")
NETCDF = ".nc"


@dataclass(frozen=True)
class Views:
    """The ways in which the datasets of one kind are shown.

    Attributes:
        report: What its command prints, which any medium can draw.
        json_fields: What its command prints for `--json`, after the rules.
        files: Its own writers. Each takes its extension over from the report.
        with_values: For a table, the views that list each action's value too.
    """

    kind: Kind
    report: Callable[[Dataset], Report]
    json_fields: Callable[[Dataset], dict[str, Any]]
    files: Formats = field(default_factory=dict)
    with_values: Views | None = None

    @property
    def extensions(self) -> list[str]:
        return list(dict.fromkeys([NETCDF, *self.files, *REPORT_FORMATS]))

    @property
    def formats_in_words(self) -> str:
        """Say what each extension gives, for a command's help."""
        pictures = [key for key, writer in self.files.items() if isinstance(writer, Picture)]
        groups = {
            "the report": [key for key in REPORT_FORMATS if key not in self.files],
            "a picture": pictures,
            "the figures": [key for key in (*self.files, NETCDF) if key not in pictures],
        }
        uses = [f"{' '.join(keys)} for {use}" for use, keys in groups.items() if keys]
        return f"{'; '.join(uses)}."


def not_yet(_dataset: Dataset) -> Any:
    raise NotImplementedError


def csv_bytes(rows: pd.DataFrame, *, header: bool = True, is_trusted: bool = False) -> bytes:
    """NaN becomes an empty field. Text is made safe, unless `is_trusted` says that all is ours."""
    if not is_trusted:
        fields = [list(map(_csv_field, row)) for row in rows.itertuples(index=False)]
        rows = pd.DataFrame(fields, columns=list(map(_csv_field, rows.columns)), dtype=object)
    return rows.to_csv(index=False, header=header, lineterminator="\r\n").encode()


def _csv_field(value: object) -> object:
    return csv_text(value) if isinstance(value, str) else value


def csv_along(dim: str) -> Writer:
    """A writer of a row for each item of one dimension."""
    return lambda dataset: csv_bytes(rows_along(dataset, dim))


class Picture(NamedTuple):
    """A writer that draws."""

    draw: Draw
    file_format: str

    def __call__(self, dataset: xr.Dataset) -> bytes:
        from .figure import saved

        return saved(self.figure(dataset), self.file_format)

    def figure(self, dataset: xr.Dataset) -> Figure:
        return drawn(lambda figure: self.draw(figure, dataset))


@runtime_checkable
class Drawable(Protocol):
    """A record that has a picture, such as a grade. The solver defines those."""

    def _draw(self, figure: Figure) -> None: ...


def drawn(draw: Callable[[Figure], None]) -> Figure:
    from .figure import ShownFigure, house_style

    with house_style():
        figure = ShownFigure(layout="constrained")
        draw(figure)
        make_labels_literal(figure)
    return figure


def pictures(draw: Draw) -> Formats:
    return {suffix: Picture(draw, suffix[1:]) for suffix in PICTURES}
