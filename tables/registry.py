"""Every kind of dataset, and the module whose `VIEWS` say how it is shown.

A module is imported only when a result of its kind is met, so the core never waits for a subject.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from .errors import InputError
from .lazy import Dataset
from .results.schema import Kind
from .write.formats import NETCDF, REPORT_FORMATS, Formats, Picture
from .write.report.document import Report

MODULE_OF_KIND = {
    "cell": "reports.cell",
    "table": "reports.table",
    "sweep": "reports.sweep",
    "check": "reports.check",
    "shoes": "reports.shoes",
    "bust": "reports.bust",
    "audit": "auditing.reports",
    "removal": "counting.reports",
    "indices": "counting.reports",
    "counts": "counting.reports",
    "bets": "counting.bet_reports",
    "comparison": "counting.bet_reports",
    "side": "side_bets.reports",
    "side-count": "side_bets.reports",
    "par": "side_bets.par_sheet",
    "threshold": "studies.reports",
    "hit-until-bust": "studies.reports",
    "evolution": "studies.reports",
    "race": "studies.reports",
    "trip": "trips",
}


@dataclass(frozen=True)
class Views:
    """The ways in which the datasets of one kind are shown.

    Attributes:
        report: What its command prints, which any medium can draw.
        json_fields: What its command prints for `--json`, after the rules.
        files: Its own writers, by extension. For that extension, each replaces the report.
        with_values: For a table, the views that list each action's value too.
    """

    kind: Kind
    report: Callable[[Dataset], Report]
    json_fields: Callable[[Dataset], dict[str, Any]]
    files: Formats = field(default_factory=dict)
    with_values: Views | None = None

    @property
    def extensions(self) -> list[str]:
        """Every extension that the kind can be exported to."""
        return list(dict.fromkeys([NETCDF, *self.files, *REPORT_FORMATS]))

    @property
    def formats_in_words(self) -> str:
        """Say what each extension gives, for a command's help."""
        pictures = [ext for ext, writer in self.files.items() if isinstance(writer, Picture)]
        groups = {
            "the report": [ext for ext in REPORT_FORMATS if ext not in self.files],
            "a picture": pictures,
            "the figures": [ext for ext in (*self.files, NETCDF) if ext not in pictures],
        }
        uses = [f"{' '.join(exts)} for {use}" for use, exts in groups.items() if exts]
        return f"{'; '.join(uses)}."


def views_of(kind: str) -> Views:
    """Look up a kind of dataset by its name."""
    if kind not in MODULE_OF_KIND:
        raise InputError(f"not a kind of dataset that this bjlab knows: {kind!r}")
    module = import_module(f".{MODULE_OF_KIND[kind]}", __package__)
    return next(views for views in module.VIEWS if views.kind.name == kind)
