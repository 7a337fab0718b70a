"""Vocabulary and results: rules, charts, and the files that hold them."""

from .chart import Chart
from .errors import InputError
from .rules import Rules
from .schema import rules_of
from .store import load, save

__all__ = ["Chart", "InputError", "Rules", "load", "rules_of", "save"]
