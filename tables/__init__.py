"""Vocabulary and results: rules, charts, and the files that hold them."""

from .chart import Chart
from .counting import CountingSystem
from .errors import AssumptionWarning, InputError
from .reader import read_chart
from .rules import Rules
from .schema import rules_of
from .store import load, save
from .writers import export

__all__ = [
    "AssumptionWarning",
    "Chart",
    "CountingSystem",
    "InputError",
    "Rules",
    "export",
    "load",
    "read_chart",
    "rules_of",
    "save",
]
