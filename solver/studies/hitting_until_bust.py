"""Hitting until bust: how often each total is held, and how often its next card busts it.

No game holds a total twice, so a total's busts are binomial, given its visits.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from ...sim.rounds import MAX_ROUNDS, run_rounds
from ...sim.runtime.batches import Batch, Progress, Runner, sum_of
from ...sim.runtime.estimates import wilson_interval
from ...sim.runtime.streams import Key
from ...sim.studies import play_to_bust
from ...tables import Rules
from ...tables.errors import note_unused, whole_number
from ...tables.game.card_sets import BUST, EMPTY, CardSets, by_composition, by_total
from ...tables.game.fields import DECLARED
from ...tables.game.rules import checked_rules, is_infinite
from ...tables.lazy import xr
from ...tables.results.intervals import CONFIDENCE, checked_confidence
from ...tables.studies.kinds import HELD_TOTALS, HIT_UNTIL_BUST

GAMES = 10**6


def hit_until_bust(
    rules: Rules | str | None = None,
    *,
    games: float = GAMES,
    confidence: float = CONFIDENCE,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> xr.Dataset:
    """Deal two cards from a fresh shoe and hit until bust, even on 21, and tally every total.

    Args:
        rules: The game, or its shorthand. Default: two decks.
        games: How many hands to deal. Of the rules, only the shoe matters.
        confidence: Of each interval.
        seed: A seed gives identical results for any `jobs`. None draws a new one.
        jobs: Workers. None takes the caller's `joblib.parallel_config`, or else every core.
        progress: Called with the share of the work that is done.

    Returns:
        A dataset of visits and bust rates by `total`, both dealt and exact.

    Raises:
        InputError: If an argument is of the wrong kind or out of range.

    Example:
        >>> hit_until_bust(games=1000, seed=1).busts.sum().item()
        1000
    """
    rules = checked_rules(rules)
    games = whole_number("games", games, 1, MAX_ROUNDS)
    confidence = checked_confidence(confidence)
    runner = Runner(seed, jobs, progress=progress)
    idle_rules = DECLARED.keys() - {"decks", "shoe", "spanish_deck"}
    is_unusual = any(getattr(rules, name) != DECLARED[name].default for name in idle_rules)
    note_unused("this study has no dealer and no bets", any_rule_but_the_shoe=is_unusual)

    def batch(size: int, key: Key) -> Batch:
        return partial(play_to_bust, rules, size, key)

    visits, busts = _sum_by_total(by_total(), sum_of(run_rounds(runner, batch, games)))
    exact_visits, exact_busts = _sum_by_total(by_composition(), _exact_chances(rules))
    with np.errstate(divide="ignore", invalid="ignore"):  # A total that is never held has no rate.
        rate = busts / visits
        exact_rate = exact_busts / exact_visits
    intervals = [wilson_interval(*counts, confidence) for counts in zip(busts, visits, strict=True)]
    low, high = np.transpose(intervals)
    data = {
        "visits": visits,
        "busts": busts,
        "rate": rate,
        "ci_low": low,
        "ci_high": high,
        "exact_visits": exact_visits,
        "exact_rate": exact_rate,
        "passes_half": str(HELD_TOTALS[(exact_rate > 0.5).argmax()]),
    }
    coords = {"total": list(map(str, HELD_TOTALS))}
    return HIT_UNTIL_BUST.build(
        rules, data, coords=coords, seed=runner.seed, confidence=confidence, games=games
    )


def _exact_chances(rules: Rules) -> tuple[np.ndarray, np.ndarray]:
    """Find the chance to hold each set of two or more cards, and the chance to bust from it."""
    sets = by_composition()
    taken = np.zeros_like(sets.counts) if is_infinite(rules) else sets.counts
    left = (np.array(rules.counts) - taken).clip(min=0)
    next_card = left / left.sum(axis=1, keepdims=True).clip(min=1)  # [set, rank]
    held = np.zeros(len(sets.sizes) + 1)  # The last is for `BUST`.
    held[EMPTY] = 1
    for size in np.unique(sets.sizes):
        hands = np.flatnonzero(sets.sizes == size)
        np.add.at(held, sets.grow[hands], held[hands, None] * next_card[hands])
    visits = held[:-1] * (sets.sizes >= 2)
    return visits, visits * (next_card * (sets.grow == BUST)).sum(axis=1)


def _sum_by_total(sets: CardSets, figures: Sequence[np.ndarray]) -> np.ndarray:
    """Sum [figure, set of cards] into [figure, total]."""
    has_total = np.array([[held == total for total in HELD_TOTALS] for held in sets.totals])
    return np.array(figures) @ has_total
