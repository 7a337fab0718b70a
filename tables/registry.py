"""Every kind of dataset, and the module whose `VIEWS` say how it is shown.

A module is imported only when a result of its kind is met, so the core never waits for a subject.
"""

from importlib import import_module

from .errors import InputError
from .write.formats import Views

MODULE_OF_KIND = {
    "table": "write.charts.formats",
    "sweep": "write.sweeps",
    "check": "reports.check",
    "shoes": "reports.shoes",
    "bust": "write.bust_odds",
    #
    "audit": "write.audit",
    #
    "removal": "write.counting",
    "indices": "write.counting",
    "counts": "write.counting",
    "bets": "write.counting",
    "comparison": "write.counting",
    #
    "side": "write.side",
    "side-count": "write.side",
    "par": "write.par.contents",
    #
    "threshold": "write.studies",
    "hit-until-bust": "write.studies",
    "evolution": "write.studies",
    "race": "write.studies",
    #
    "trip": "write.trips",
}


def views_of(kind: str) -> Views:
    """Look up a kind of dataset by its name."""
    if kind not in MODULE_OF_KIND:
        raise InputError(f"not a kind of dataset that this bjlab knows: {kind!r}")
    module = import_module(f".{MODULE_OF_KIND[kind]}", __package__)
    return next(views for views in module.VIEWS if views.kind.name == kind)
