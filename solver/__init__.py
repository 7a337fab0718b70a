"""Finding answers: tables, exact values, checks, grades, studies and counts."""

from .advice import advise
from .busts import bust_odds
from .checking import check
from .edge import composition_exceptions, exact_ev
from .grading import grade
from .simulation import simulate
from .sweeps import rule_effects, sweep
from .table import solve

__all__ = [
    "advise",
    "bust_odds",
    "check",
    "composition_exceptions",
    "exact_ev",
    "grade",
    "rule_effects",
    "simulate",
    "solve",
    "sweep",
]
