"""Any result as a report, or as the fields of its JSON."""

from __future__ import annotations

from typing import Any, TypeAlias

from .errors import note_unused, switch, whole_number
from .lazy import Dataset
from .registry import Views, views_of
from .results.schema import kind_of, rules_of
from .store import checked
from .write.report.document import Record, Report

Result: TypeAlias = Record | Dataset


def report(result: Result, *, top: int | None = None, values: bool = False) -> Report:
    """Describe a result in words and tables. Printed, it is what the command prints.

    Args:
        result: A dataset or a record, as any of bjlab's functions returns it.
        top: How many rows to show of a ranked list, such as a grade's mistakes. Default: 20.
        values: For a table, whether to list each action's EV and interval too.

    Returns:
        A report, which a notebook shows and `export` writes as `.md`, `.pdf` or `.xlsx`.

    Raises:
        InputError: If it is no whole result.

    Example:
        >>> from bjlab import report, simulate
        >>> "EV per round" in str(report(simulate(rounds=1e4, seed=1)))
        True
    """
    if isinstance(result, Record):
        note_unused("it is for a table", values=switch("values", values))
        described = result.report()
    else:
        dataset = checked(result)
        described = _views_for(dataset, values=values).report(dataset)
    return described if top is None else described.with_top(whole_number("top", top, 1, 10**6))


def json_fields(result: Result, *, values: bool = False) -> dict[str, Any]:
    """Return what a command prints for `--json`. A result of one game starts with its rules."""
    if isinstance(result, Record):
        return result.json_fields()
    fields = _views_for(result, values=values).json_fields(result)
    is_one_game = result["rules"].ndim == 0
    return ({"rules": rules_of(result).to_dict()} | fields) if is_one_game else fields


def _views_for(dataset: Dataset, *, values: bool) -> Views:
    views = views_of(kind_of(dataset))
    note_unused("it is for a table", values=switch("values", values) and not views.with_values)
    return views.with_values if values and views.with_values else views
