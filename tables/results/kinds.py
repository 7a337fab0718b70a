"""The core's kinds of result: a cell, a table, a sweep of tables, a run, a check and bust odds."""

from __future__ import annotations

import numpy as np

from ..game.rules import rules_from_json
from ..lazy import xr
from ..strategy.cells import TOTALS
from ..strategy.chart import Chart
from ..strategy.insurance import insurance_of, insurance_pays
from ..strategy.policy import chart_policy
from .schema import Kind, Variable

CELL = ("hand", "upcard")
_VALUE = (*CELL, "action")

PLAY = Variable(CELL, "actions in order of preference; a cell with none follows its total", str)

TABLE = Kind(
    "table",
    {
        "ev": Variable(_VALUE, "mean result of this action, then the chart, per initial bet"),
        "stderr": Variable(_VALUE, "standard error of ev"),
        "ci_low": Variable(_VALUE, "lower end of the interval for ev"),
        "ci_high": Variable(_VALUE, "upper end of the interval for ev"),
        "trials": Variable(_VALUE, "trials behind ev; zero if it is exact", int),
        "play": PLAY,
        "tie": Variable(CELL, "whether the play cannot be told from the next best", bool),
        "frequency": Variable(CELL, "chance that a round starts with a choice in this cell"),
        "round_ev": Variable((), "mean result of a round off the top of the shoe"),
        "round_stderr": Variable((), "standard error of round_ev"),
    },
    settings=("method", "precision", "tolerance", "confidence"),
    has_added_rows=True,
    optional={
        "exceptions": Variable((), "hands whose best action is not their cell's, as JSON", str),
        "hand_costs": Variable((), "what each action costs with particular cards, as JSON", str),
        "three_card_ev": Variable(_VALUE, "ev of the three-card hands that follow this row"),
        "three_card_stderr": Variable(_VALUE, "standard error of three_card_ev"),
        "three_card_trials": Variable(_VALUE, "trials behind three_card_ev", int),
        "three_card_tie": Variable(CELL, "whether hit and stand tie on three cards", bool),
    },
)

SWEEP = Kind("sweep", TABLE.variables, TABLE.settings, stacked=True, optional=TABLE.optional)

_POINT = ("trials", "action")

ONE_CELL = Kind(
    "cell",
    {
        "ev": Variable(_POINT, "mean result of this action so far, with the luck taken out"),
        "stderr": Variable(_POINT, "standard error of ev"),
        "ci_low": Variable(_POINT, "lower end of the interval for ev"),
        "ci_high": Variable(_POINT, "upper end of the interval for ev"),
        "plain_ev": Variable(_POINT, "mean result of the same trials, with their luck left in"),
        "plain_stderr": Variable(_POINT, "standard error of plain_ev"),
        "plain_ci_low": Variable(_POINT, "lower end of the interval for plain_ev"),
        "plain_ci_high": Variable(_POINT, "upper end of the interval for plain_ev"),
        "exact_ev": Variable(("action",), "exact value of this action, then the strategy"),
        "best": Variable((), "the action that leads after all the trials", str),
        "tie": Variable((), "whether its lead is still uncertain", bool),
    },
    settings=("hand", "upcard", "strategy", "seed", "confidence"),
)


# Results of play through whole shoes: a simulation, and the check of a table.

SHARES = ("wins", "pushes", "losses", "naturals", "busts", "doubles", "splits")

SHOES = Kind(
    "shoes",
    {
        "ev": Variable((), "mean result of a round, per initial bet"),
        "stderr": Variable((), "standard error of ev, over shoes"),
        "ci_low": Variable((), "lower end of the interval for ev"),
        "ci_high": Variable((), "upper end of the interval for ev"),
        "sd": Variable((), "standard deviation of a round's result"),
        "rounds": Variable((), "rounds played", int),
        "shoes": Variable((), "shoes begun", int),
        "share": Variable(("event",), "share of rounds with this event"),
    },
    settings=("seed", "confidence"),
    labels={"event": SHARES},
    optional={
        "payoff_share": Variable(
            ("payoff",), "share of rounds with this net result, to 0.01 of a bet"
        ),
        "payoff_stderr": Variable(("payoff",), "its standard error, were rounds independent"),
        # If the luck was taken out
        "adjusted_ev": Variable((), "ev, with the luck of the cards taken out"),
        "adjusted_stderr": Variable((), "standard error of adjusted_ev, over shoes"),
        "adjusted_ci_low": Variable((), "lower end of the interval for adjusted_ev"),
        "adjusted_ci_high": Variable((), "upper end of the interval for adjusted_ev"),
        # With several spots
        "covariance": Variable((), "covariance of the results of two of the player's spots"),
        "covariance_stderr": Variable((), "standard error of covariance, over shoes"),
    },
)

_FAILURE = ("failure",)

CHECK = Kind(
    "check",
    {
        "passed": Variable((), "whether nothing failed", bool),
        "table_ev": Variable((), "the table's round_ev"),
        "table_stderr": Variable((), "the table's round_stderr"),
        "exact_ev": Variable((), "exact mean result of a round under the table's chart"),
        "cost": Variable((), "exact EV of basic strategy, less exact_ev"),
        "ev": Variable(
            (), "mean result of a round, less its luck, in a fixed number of rounds per shoe"
        ),
        "stderr": Variable((), "standard error of ev"),
        "cut_card_ev": Variable(
            (), "mean result of a round, less its luck, in shoes dealt to a cut card"
        ),
        "cut_card_stderr": Variable((), "standard error of cut_card_ev"),
        "cells_compared": Variable((), "cells whose played value was compared with shoes", int),
        "values_compared": Variable((), "stored values that were compared with exact ones", int),
        "failed_test": Variable(_FAILURE, "which test failed: plays, shoes or exact", str),
        "failed_cell": Variable(_FAILURE, "the cell that failed, or 'round'", str),
        "reason": Variable(_FAILURE, "what was found", str),
    },
    settings=("seed", "confidence", "rounds", "rounds_per_shoe", "penetration"),
    is_verdict=True,
    optional={
        "cell_ev": Variable(_VALUE, "the table's ev"),
        "cell_stderr": Variable(_VALUE, "the table's stderr"),
        "cell_shoes_ev": Variable(_VALUE, "mean result, less its luck, of rounds that opened so"),
        "cell_shoes_stderr": Variable(_VALUE, "standard error of cell_shoes_ev"),
        "cell_exact_ev": Variable(_VALUE, "exact value of this action, then the table's chart"),
    },
)


# Exact chances of busting, the player's and the dealer's, and of winning by standing.

OUTCOMES = ("17", "18", "19", "20", "21", "natural", "bust")
# Where a dealer's 22 pushes, `bust` is 23 or more.
OUTCOMES_WITH_22 = (*OUTCOMES[:-1], "22", "bust")
STANDING_TOTALS = (*map(str, TOTALS), "21")
BUST_CARDS = ("3", "4", "5", "6", "7", "8+")
RESULTS = ("win", "push", "lose")

BUST_ODDS = Kind(
    "bust",
    {
        "player": Variable(("hand",), "chance that one more card busts the hand, upcard unseen"),
        "player_by_upcard": Variable(CELL, "chance that one more card busts the hand"),
        "dealer": Variable(("upcard", "outcome"), "chance of each end to the dealer's hand"),
        "standing": Variable(("total", "upcard", "result"), "chance of each result of standing"),
        "after_peek": Variable((), "whether dealer is given that there is no natural", bool),
    },
    labels={
        "outcome": OUTCOMES_WITH_22,
        "total": STANDING_TOTALS,
        "result": RESULTS,
        "cards": BUST_CARDS,
    },
    optional={
        "dealer_overall": Variable(("outcome",), "dealer, over all upcards"),
        "dealer_busts": Variable(
            ("upcard", "cards"), "chance that the dealer busts with so many cards"
        ),
        "dealer_busts_overall": Variable(("cards",), "dealer_busts, over all upcards"),
    },
)


# What a round is worth to a player who follows a table's card, insurance and all.


def insured_ev(tables: xr.Dataset) -> np.ndarray:
    """Return the `round_ev` of a table, or of each game of a sweep, plus what insuring gains."""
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
