"""Results as files, in the format that the extension names, and as figures."""

from __future__ import annotations

from collections.abc import Collection

from .errors import InputError, note_unused, switch
from .files import PathLike, checked_path, ensure_writable, write_bytes, writing_to
from .game.rules import Rules
from .lazy import figures, xr
from .registry import views_of
from .reporting import Result, report
from .reports import bare_chart
from .results.schema import kind_of
from .store import checked, save
from .strategy.chart import Chart
from .write.formats import NETCDF, REPORT_FORMATS, Drawable, Picture, Writer, make_figure
from .write.report.document import Record, Report


def export(
    dataset: Result | Report | Chart,
    path: PathLike,
    *,
    values: bool = False,
    rules: Rules | str | None = None,
) -> None:
    """Write a result in the format that the extension names. `.nc` is the same as `save`.

    `.md`, `.pdf` and `.xlsx` give the result's report, unless it has a chart or a picture for them.

    Args:
        dataset: A table, any other result, a `report`, or a `Chart`. A chart takes any of a
            table's formats except `.nc`, and shows no values.
        path: If writing fails, a file already there stays whole.
        values: Whether a table's CSV holds its values and intervals, in place of its chart.
        rules: The game that a `Chart` is for, or its shorthand. None takes that of its table.

    Raises:
        InputError: If the dataset is no whole result, it has no such format, or writing fails.

    Example:
        >>> from tempfile import TemporaryDirectory
        >>> from bjlab import Chart, bust_odds, export
        >>> with TemporaryDirectory() as folder:
        ...     export(bust_odds(), f"{folder}/odds.csv")
        ...     export(Chart.stand_at(17), f"{folder}/dealer.md", rules="6D H17")
    """
    values = switch("values", values)
    if isinstance(dataset, Chart):
        return _export_chart(dataset, path, rules, values=values)
    _refuse_rules(rules)
    if isinstance(dataset, Record | Report):
        note_unused("it is for a table's CSV", values=values)
        return _export_report(dataset if isinstance(dataset, Report) else dataset.report(), path)
    dataset = checked(dataset)
    views = views_of(kind_of(dataset))
    _ensure_format(path, views.extensions)
    suffix = _suffix(path)
    if values and views.with_values and suffix == ".csv":
        views = views.with_values
    else:
        note_unused("it is for a table's CSV", values=values)
    if suffix == NETCDF:
        return save(dataset, path)
    if suffix in views.files:
        return _write(views.files[suffix], dataset, path)
    return _export_report(report(dataset), path)


def plot(
    result: xr.Dataset | Chart | Drawable, *, rules: Rules | str | None = None
) -> figures.Figure:
    """Draw the picture that a result is exported as, for a notebook to show or a program to change.

    Args:
        result: A table or a `Chart`, which is drawn as a card, or any other result with a picture.
            A grade draws its mistakes, and `gymnasium_values` its value surface and its policy.
        rules: The game that a `Chart` is for, or its shorthand. None takes that of its table.

    Returns:
        A matplotlib `Figure`. pyplot does not hold it, so it needs no closing.

    Raises:
        InputError: If it is no whole result, or is of a kind that has no picture.

    Example:
        >>> from bjlab import bust_odds, plot
        >>> len(plot(bust_odds()).axes)
        2
    """
    if isinstance(result, Drawable):
        _refuse_rules(rules)
        return make_figure(result._draw)
    if isinstance(result, Chart):
        dataset = bare_chart.in_its_game(result, rules)
        formats = bare_chart.FORMATS
    else:
        _refuse_rules(rules)
        dataset = checked(result)
        formats = views_of(kind_of(dataset)).files
    picture = formats.get(".png")
    if not isinstance(picture, Picture):
        raise InputError(f"a result of kind {kind_of(dataset)!r} has no picture")
    return picture.figure(dataset)


def ensure_exportable(kind: str | None, path: PathLike) -> None:
    """Fail now, before the work, if a result could not be exported later. A record has no kind."""
    _ensure_format(path, views_of(kind).extensions if kind else REPORT_FORMATS)
    ensure_writable(path)


def _export_report(described: Report, path: PathLike) -> None:
    writers = {
        ".md": lambda: described.to_markdown().encode(),
        ".pdf": described.to_pdf,
        ".xlsx": described.to_workbook,
    }
    _ensure_format(path, writers)
    with writing_to(path):
        write_bytes(path, writers[_suffix(path)]())


def _export_chart(chart: Chart, path: PathLike, rules: Rules | str | None, *, values: bool) -> None:
    if values:
        raise InputError("a Chart has plays but no values: export a table for those")
    _ensure_format(path, bare_chart.FORMATS)
    if _suffix(path) == ".csv" and rules is None:
        dataset = bare_chart.plays_only(chart)
    else:
        dataset = bare_chart.in_its_game(chart, rules)
    _write(bare_chart.FORMATS[_suffix(path)], dataset, path)


def _write(writer: Writer, dataset: xr.Dataset, path: PathLike) -> None:
    with writing_to(path):  # A writer may fill the disk too: openpyxl makes temporary files.
        write_bytes(path, writer(dataset))


def _ensure_format(path: PathLike, known: Collection[str]) -> None:
    if _suffix(path) not in known:
        raise InputError(f"cannot write {path}: its extension must be one of {' '.join(known)}")


def _refuse_rules(rules: Rules | str | None) -> None:
    if rules is not None:
        raise InputError("a result records its own rules: give rules only with a Chart")


def _suffix(path: PathLike) -> str:
    return checked_path(path).suffix.lower()
