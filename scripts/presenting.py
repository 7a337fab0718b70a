"""The end of every command: write the result's files, print it, and give the exit code."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..tables.errors import note_unused
from ..tables.registry import views_of
from ..tables.reporting import Result, json_fields, report
from ..tables.results.schema import kind_of
from ..tables.write.formats import NETCDF
from ..tables.write.report.document import Record, Report, has_failed
from . import outputs

FAILED = 1


def present(
    result: Result,
    paths: Sequence[Path] = (),
    *,
    as_json: bool = False,
    top: int | None = None,
    values: bool = False,
) -> int:
    """Write the files, and print the report or the JSON. Return the exit code."""
    contents: dict[Path, Result | Report] = dict.fromkeys(paths, result)
    if top is not None:  # --top shortens a report in a file too.
        report_paths = [path for path in paths if _takes_report(result, path)]
        is_top_unused = as_json and not report_paths
        note_unused("JSON has every row", top=is_top_unused)
        contents |= {path: report(result, top=top) for path in report_paths}
    with outputs.writing_each(contents, values=values):
        if as_json:
            print_json(json_fields(result, values=values))
        else:
            report(result, top=top, values=values).show()
    return exit_code(result)


def _takes_report(result: Result, path: Path) -> bool:
    """Tell whether a file gets the result's report, and not its figures or its picture."""
    if isinstance(result, Record):
        return True
    return path.suffix.lower() not in (NETCDF, *views_of(kind_of(result)).files)


def exit_code(result: Result) -> int:
    """Return 1 for a test that failed, and 0 for any other result."""
    return FAILED if has_failed(result) else 0


def print_json(fields: dict[str, Any]) -> None:
    print(json.dumps(_to_strict_json(fields), indent=2, allow_nan=False))


def _to_strict_json(value: Any) -> Any:
    """Convert to plain Python values, with None for the numbers that JSON lacks."""
    if isinstance(value, dict):
        return {str(key): _to_strict_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_to_strict_json(item) for item in value]
    if hasattr(value, "__array__"):
        return _to_strict_json(np.asarray(value).tolist())
    return None if isinstance(value, float) and not math.isfinite(value) else value
