"""What a round is worth to a player who follows a table's card, insurance and all."""

from __future__ import annotations

import numpy as np

from ..game.rules import rules_from_json
from ..lazy import xr
from ..strategy.chart import Chart
from ..strategy.insurance import insurance_of, insurance_pays
from ..strategy.policy import chart_policy
from .kinds.table import TABLE


def insured_ev(tables: xr.Dataset) -> np.ndarray:
    """The `round_ev` of a table, or of each game of a sweep, plus what insuring gains."""
    evs = tables.round_ev.values.copy()
    for place, stored_rules in np.ndenumerate(tables.rules.values):
        rules = rules_from_json(stored_rules)
        if insurance_pays(rules):
            table = TABLE.checked(tables.isel(dict(zip(tables.rules.dims, place, strict=True))))
            evs[place] += insurance_of(rules, chart_policy(Chart(table.play), rules)).gain
    return evs


def has_insurance(tables: xr.Dataset) -> bool:
    """Whether insuring gains anything in a table's game, or in any of a sweep's."""
    return bool((insured_ev(tables) > tables.round_ev.values).any())
