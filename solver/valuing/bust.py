"""Exact chances of busting, the player's and the dealer's, and of winning by standing."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...tables import Rules
from ...tables.errors import note_unused, switch
from ...tables.game.actions import Action
from ...tables.game.card_sets import BUST, EMPTY
from ...tables.game.cards import RANKS
from ...tables.game.dealer import (
    DEALER_ENDINGS,
    ON_NATURAL,
    TWENTY_TWO,
    DealerEnding,
    pushes_every_hand,
)
from ...tables.game.rules import checked_rules
from ...tables.lazy import xr
from ...tables.results.kinds import (
    BUST_CARDS,
    BUST_ODDS,
    OUTCOMES,
    OUTCOMES_WITH_22,
    RESULTS,
    STANDING_TOTALS,
)
from ...tables.strategy.cell_hands import deal_chances
from ...tables.strategy.cells import HANDS, TOTAL_ROWS
from ..exact.dealer import BASE, draws_ending_in
from ..exact.odds import Odds, results_as_payoffs
from ..exact.strategies import Cells

_ROWS = slice(len(HANDS))  # Without any that the game adds


def bust_odds(rules: Rules | str | None = None, *, after_peek: bool = False) -> xr.Dataset:
    """The player's chances to bust, the dealer's outcomes, and the results of standing.

    Against an upcard, the player's figures are means over a cell's hands, as a table's values are:
    given no natural, where the dealer has peeked. NaN is for what the shoe cannot deal. Where a
    dealer's 22 pushes, it is an outcome of its own, and no part of `bust`.

    Args:
        rules: The game, or its shorthand. None is the default two-deck game.
        after_peek: Whether the dealer's outcomes too are given that there is no natural.

    Returns:
        A dataset with `player`, `player_by_upcard`, `standing`, and by upcard the outcomes
        `dealer` and `dealer_busts`, which is by number of cards. `dealer_overall` and
        `dealer_busts_overall` are the same over all upcards.

    Raises:
        InputError: If an argument is of the wrong kind.

    Example:
        >>> round(bust_odds().dealer.sel(upcard="6", outcome="bust").item(), 2)
        0.42
    """
    rules = checked_rules(rules)
    return as_dataset(rules, bust_figures(rules, after_peek=switch("after_peek", after_peek)))


def bust_figures(rules: Rules, *, after_peek: bool) -> dict[str, Any]:
    """The variables of `bust_odds`, which the terminal can print without waiting for xarray."""
    note_unused("this game has no naturals", after_peek=after_peek and not rules.naturals)
    odds = Odds(rules)
    cells = Cells(odds)
    survival = odds.survival(cells.hands.sets, cells.peeked)
    return {
        "player": _busts_off_the_top(odds, cells)[_ROWS],
        "player_by_upcard": _tidy(1 - cells.hands.mean_by_cell(survival, cells.weights)[_ROWS]),
        **dealer_figures(odds, after_peek=after_peek),
        "standing": _tidy(np.stack([_standing(odds, cells, result) for result in RESULTS], -1)),
        "after_peek": after_peek,
    }


def dealer_figures(odds: Odds, *, after_peek: bool) -> dict[str, np.ndarray]:
    """The dealer's outcomes and busts, by column and over all, if the hand is always played out."""
    upcards = np.array(odds.rules.counts)[odds.sights.upcards, None]
    endings = upcards * _tidy(odds.dealer[..., EMPTY])  # [sight, ending]
    if after_peek:
        endings[:, ON_NATURAL] = 0
    names = np.array([_outcome(odds.rules, ending) for ending in DEALER_ENDINGS])
    by_sight = {
        "dealer": endings @ (names[:, None] == outcomes_of(odds.rules)),
        "dealer_busts": upcards * _by_number_of_cards(odds, names == "bust"),
    }
    wholes, by_column, figures = endings.sum(axis=1, keepdims=True), odds.sights.by_column, {}
    for name, chances in by_sight.items():
        figures[name] = _tidy(_share(by_column(chances), by_column(wholes)))
        figures[f"{name}_overall"] = _tidy(_share(chances.sum(axis=0), wholes.sum()))
    return figures


def as_dataset(rules: Rules, figures: dict[str, Any]) -> xr.Dataset:
    labels = {"outcome": outcomes_of(rules), "total": STANDING_TOTALS, "result": RESULTS}
    coords = {dim: list(own) for dim, own in (labels | {"cards": BUST_CARDS}).items()}
    return BUST_ODDS.build(rules, figures, coords=coords)


def outcomes_of(rules: Rules) -> tuple[str, ...]:
    return OUTCOMES_WITH_22 if pushes_every_hand(rules, TWENTY_TWO) else OUTCOMES


def _standing(odds: Odds, cells: Cells, result: str) -> np.ndarray:
    """[total, column]: the chance of this result by standing."""
    happens = results_as_payoffs(odds.game.payoffs)[result]
    stands = np.zeros((len(odds.sights), len(odds.game.sets)), np.uint8)
    chances = odds.work_back(stands, split_hands=cells.has_split_hands, payoffs=happens)
    by_total = cells.values(chances, happens)[TOTAL_ROWS, :, Action.STAND]
    return np.vstack([by_total, _mean_on_21(odds, chances[..., Action.STAND])])


def _mean_on_21(odds: Odds, joint: np.ndarray) -> np.ndarray:
    """[column], from chances [sight, state], over the hands that make 21 with their third card."""
    game = odds.game
    dealt = game.two_cards.ravel()
    drawn = game.after[dealt, Action.HIT]
    makes_21 = (odds.sets.points[game.sets[drawn]] == 21) & (game.sets[drawn] != BUST)
    makes_21 &= drawn != dealt[:, None]  # A 21 as dealt draws nothing.
    weights = (
        odds.deals.reshape(len(odds.sights), -1, 1) * odds.next_card(game.sets[dealt]) * makes_21
    )
    parts = joint[:, drawn], odds.chance_known(game.sets[drawn], peeked=True)
    return _share(*(odds.sights.by_column((weights * part).sum(axis=(1, 2))) for part in parts))


def _busts_off_the_top(odds: Odds, cells: Cells) -> np.ndarray:
    """[row]: with only the hand's own cards out of the shoe."""
    hands = cells.hands
    taken = odds.shoes.taken * odds.sets.counts[hands.sets]
    left = (np.array(odds.rules.counts) - taken).clip(min=0)
    busts = _share((left * (odds.sets.grow[hands.sets] == BUST)).sum(axis=-1), left.sum(axis=-1))
    chances = deal_chances(odds.rules, hands.sets).sum(axis=(0, 2)) * hands.orderings
    in_every_sight = np.ones((len(odds.sights), 1))
    weights = hands.without_spares(in_every_sight * chances)
    return hands.mean_by_cell(in_every_sight * busts, weights)[:, 0]


def _by_number_of_cards(odds: Odds, is_bust: np.ndarray) -> np.ndarray:
    """[sight, `BUST_CARDS`]: the chance to bust so, by the formula that heads `exact.dealer`."""
    sights, drawn, orderings = draws_ending_in(odds.rules, is_bust)
    left, taken, sizes = odds.shoes.counts, odds.shoes.taken, drawn.sum(axis=1)
    ways = _falling(left, taken)[sights[:, None], RANKS, drawn].prod(axis=1)
    all_ways = _falling(left.sum(axis=1), taken)[sights, sizes].clip(min=1)
    places = (1 + sizes - int(BUST_CARDS[0])).clip(max=len(BUST_CARDS) - 1)  # With the upcard
    chances = np.zeros((len(left), len(BUST_CARDS)))
    np.add.at(chances, (sights, places), orderings * ways / all_ways)
    return chances


def _falling(cards: np.ndarray, taken: float) -> np.ndarray:
    """[..., n]: the ways to draw n of so many cards in order."""
    factors = (cards[..., None] - taken * np.arange(BASE)).clip(min=0)
    return np.insert(factors.cumprod(axis=-1), 0, 1, axis=-1)


def _outcome(rules: Rules, ending: DealerEnding) -> str:
    if ending.natural:
        return "natural"
    return "bust" if ending.bust and not pushes_every_hand(rules, ending) else str(ending.points)


def _share(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return part / np.where(whole > 0, whole, np.nan)


def _tidy(chances: np.ndarray) -> np.ndarray:
    """Without the rounding that would give a soft hand a chance of 1e-16 to bust."""
    return np.where(chances < 1e-14, 0.0, chances.clip(max=1))
