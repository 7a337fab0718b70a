"""Finding answers: tables, exact values, checks, grades, studies and counts."""

from .advice import advise
from .busts import bust_odds
from .checking import check
from .edge import composition_exceptions, exact_ev
from .grading import grade
from .simulation import simulate
from .studies import evolve, hit_until_bust, threshold
from .sweeps import rule_effects, sweep
from .table import solve

__all__ = [
    "advise",
    "bust_odds",
    "check",
    "composition_exceptions",
    "evolve",
    "exact_ev",
    "grade",
    "hit_until_bust",
    "rule_effects",
    "simulate",
    "solve",
    "sweep",
    "threshold",
]
