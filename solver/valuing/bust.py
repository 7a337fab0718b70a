"""Exact chances of busting, the player's and the dealer's, and of winning by standing."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...tables import Rules
from ...tables.errors import note_unused, switch
from ...tables.game.actions import Action
from ...tables.game.card_sets import BUST, EMPTY
from ...tables.game.cards import RANKS
from ...tables.game.dealer import DEALER_ENDINGS, ON_NATURAL, DealerEnding, pushes_every_hand
from ...tables.game.rules import checked_rules
from ...tables.lazy import xr
from ...tables.reports.bust import outcomes_of
from ...tables.results.kinds import BUST_CARDS, BUST_ODDS, RESULTS, STANDING_TOTALS
from ...tables.strategy.cell_hands import deal_chances
from ...tables.strategy.cells import HANDS, TOTAL_ROWS
from ..exact.dealer import BASE, draws_ending_in
from ..exact.odds import Odds, results_as_payoffs
from ..exact.strategies import Cells

_USUAL_ROWS = slice(len(HANDS))  # Without any that the game adds


def bust_odds(rules: Rules | str | None = None, *, after_peek: bool = False) -> xr.Dataset:
    """Give the player's chances to bust, the dealer's outcomes, and the results of standing.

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
    figures = bust_figures(rules, after_peek=switch("after_peek", after_peek))
    coords = {
        "outcome": list(outcomes_of(rules)),
        "total": list(STANDING_TOTALS),
        "result": list(RESULTS),
        "cards": list(BUST_CARDS),
    }
    return BUST_ODDS.build(rules, figures, coords=coords)


def bust_figures(rules: Rules, *, after_peek: bool) -> dict[str, Any]:
    """Work out the variables of `bust_odds`, as plain arrays."""
    note_unused("this game has no naturals", after_peek=after_peek and not rules.naturals)
    odds = Odds(rules)
    cells = Cells(odds)
    survival_by_hand = odds.survival(cells.hands.sets, cells.peeked)
    survival = cells.hands.mean_by_cell(survival_by_hand, cells.weights)
    standing = [_standing(odds, cells, result) for result in RESULTS]
    return {
        "player": _busts_off_the_top(odds, cells)[_USUAL_ROWS],
        "player_by_upcard": _denoise(1 - survival[_USUAL_ROWS]),
        **dealer_figures(odds, after_peek=after_peek),
        "standing": _denoise(np.stack(standing, axis=-1)),
        "after_peek": after_peek,
    }


def dealer_figures(odds: Odds, *, after_peek: bool) -> dict[str, np.ndarray]:
    """Find the outcomes and busts of a dealer who always plays out, by column and over all."""
    # These are weights: chances with an upcard out, times how many such cards the shoe has.
    upcard_counts = np.array(odds.rules.counts)[odds.sights.upcards, None]
    endings = upcard_counts * _denoise(odds.dealer[..., EMPTY])  # [sight, ending]
    if after_peek:
        endings[:, ON_NATURAL] = 0
    outcome_of = np.array([_name_outcome(odds.rules, ending) for ending in DEALER_ENDINGS])
    weights_by_name = {
        "dealer": endings @ (outcome_of[:, None] == outcomes_of(odds.rules)),
        "dealer_busts": upcard_counts * _by_number_of_cards(odds, outcome_of == "bust"),
    }
    totals = endings.sum(axis=1, keepdims=True)
    by_column = odds.sights.by_column
    figures = {}
    for name, weights in weights_by_name.items():
        figures[name] = _denoise(_share(by_column(weights), by_column(totals)))
        figures[f"{name}_overall"] = _denoise(_share(weights.sum(axis=0), totals.sum()))
    return figures


def _standing(odds: Odds, cells: Cells, result: str) -> np.ndarray:
    """[total, column]: the chance of this result by standing."""
    happens = results_as_payoffs(odds.game.payoffs)[result]
    stands = np.zeros((len(odds.sights), len(odds.game.sets)), np.uint8)
    chances = odds.work_back(stands, split_hands=cells.has_split_hands, payoffs=happens)
    by_total = cells.values(chances, happens)[TOTAL_ROWS, :, Action.STAND]
    return np.vstack([by_total, _mean_on_21(odds, chances[..., Action.STAND])])


def _mean_on_21(odds: Odds, joint: np.ndarray) -> np.ndarray:
    """[column]: the mean of `joint[sight, state]` over the hands whose third card makes 21."""
    game = odds.game
    dealt = game.two_cards.ravel()
    drawn = game.after[dealt, Action.HIT]
    makes_21 = (odds.sets.points[game.sets[drawn]] == 21) & (game.sets[drawn] != BUST)
    makes_21 &= drawn != dealt[:, None]  # A 21 as dealt draws nothing.
    deals = odds.deals.reshape(len(odds.sights), -1, 1)
    weights = deals * odds.next_card(game.sets[dealt]) * makes_21

    def weighted_sum(chances: np.ndarray) -> np.ndarray:
        return odds.sights.by_column((weights * chances).sum(axis=(1, 2)))

    no_natural = odds.chance_known(game.sets[drawn], peeked=True)
    return _share(weighted_sum(joint[:, drawn]), weighted_sum(no_natural))


def _busts_off_the_top(odds: Odds, cells: Cells) -> np.ndarray:
    """[row]: the chance to bust, with only the hand's own cards out of the shoe."""
    hands = cells.hands
    taken = odds.shoes.taken * odds.sets.counts[hands.sets]
    left = (np.array(odds.rules.counts) - taken).clip(min=0)
    busts = _share((left * (odds.sets.grow[hands.sets] == BUST)).sum(axis=-1), left.sum(axis=-1))
    chances = deal_chances(odds.rules, hands.sets).sum(axis=(0, 2)) * hands.orderings
    # No upcard is seen, so every sight gets the same figures, and any column will do.
    in_every_sight = np.ones((len(odds.sights), 1))
    weights = hands.without_spares(in_every_sight * chances)
    return hands.mean_by_cell(in_every_sight * busts, weights)[:, 0]


def _by_number_of_cards(odds: Odds, is_bust: np.ndarray) -> np.ndarray:
    """[sight, `BUST_CARDS`]: the chance to bust with so many, by `exact.dealer`'s formula."""
    sights, drawn, orderings = draws_ending_in(odds.rules, is_bust)
    left = odds.shoes.counts
    taken = odds.shoes.taken
    sizes = drawn.sum(axis=1)
    ways = _falling_factorials(left, taken)[sights[:, None], RANKS, drawn].prod(axis=1)
    all_ways = _falling_factorials(left.sum(axis=1), taken)[sights, sizes].clip(min=1)
    with_upcard = 1 + sizes
    places = (with_upcard - int(BUST_CARDS[0])).clip(max=len(BUST_CARDS) - 1)
    chances = np.zeros((len(left), len(BUST_CARDS)))
    np.add.at(chances, (sights, places), orderings * ways / all_ways)
    return chances


def _falling_factorials(cards: np.ndarray, taken: float) -> np.ndarray:
    """[..., n]: the ordered ways to draw n from `cards`, if each draw removes `taken`."""
    factors = (cards[..., None] - taken * np.arange(BASE)).clip(min=0)
    return np.insert(factors.cumprod(axis=-1), 0, 1, axis=-1)


def _name_outcome(rules: Rules, ending: DealerEnding) -> str:
    if ending.natural:
        return "natural"
    return "bust" if ending.bust and not pushes_every_hand(rules, ending) else str(ending.points)


def _share(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """Divide, with NaN where the whole is nothing."""
    return part / np.where(whole > 0, whole, np.nan)


def _denoise(chances: np.ndarray) -> np.ndarray:
    """Remove the rounding that would give a soft hand a chance of 1e-16 to bust."""
    return np.where(chances < 1e-14, 0.0, chances.clip(max=1))
