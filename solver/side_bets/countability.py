"""Can a side bet be counted? Its effects of removal, and what two counters win.

Rounds are spread evenly over the depth of the shoe, as far as the cut card. A round is scored by
the bet's exact EV in the cards that are left, so no luck of the deal enters. The perfect counter
bets 1 whenever that EV is positive, and the tagged one whenever the count reaches a trigger.
"""

from __future__ import annotations

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from ...sim.runtime.batches import Runner, sum_of
from ...sim.runtime.estimates import bessel_factor, ratio_of
from ...sim.runtime.streams import Key
from ...sim.side_bets.shoes import Terms, deal_down, evs_after, terms_of
from ...tables import InputError
from ...tables.counting.systems import MAX_TAG, refuse_infinite, usual_count
from ...tables.game.real_cards import PACK
from ...tables.lazy import xr
from ...tables.results.intervals import CONFIDENCE, z_score
from ...tables.side_bets.deals import FIRST_OF_RANK, RANK_OF, card_names, shoe_without
from ...tables.side_bets.kinds import SIDE_COUNT
from .exact import Wager

PRECISION = 0.025  # Of the perfect counter's win, as a share of it, that a default run aims for
FIRST_ROUNDS = 2**18
MOST_ROUNDS = 2**22

_BATCH_ROUNDS = 2**14
_ROUNDING = 1e-12  # An EV or an effect that is no larger is zero.
_BETS, _WINS = 1, 2  # A round is a sample of three items: 1, its bet and its win.


class Count(NamedTuple):
    """How the tagged counter keeps the count."""

    tags: np.ndarray  # [real card]
    is_true: bool  # Whether it is a true count, or else a running one
    end: float  # The running count once every card is seen
    limit: int  # No count lies further from zero.

    def at(self, unseen: np.ndarray, tags_left: np.ndarray) -> np.ndarray:
        """Return the floored count, given how many cards are unseen and the sum of their tags."""
        running = self.end - tags_left
        return np.floor(running * len(PACK) / unseen if self.is_true else running).astype(int)


def count_side_bet(
    wager: Wager, tags: np.ndarray | None, penetration: float, rounds: int | None, runner: Runner
) -> xr.Dataset:
    """Find the effects of removal and what each counter wins. With no `tags`, suggest some."""
    refuse_infinite(wager.rules)
    shoe = wager.shoe
    cut = _cards_to_cut(wager, penetration)
    terms = terms_of(wager.deals, wager.table.pays)
    effects = _effects_of_removal(wager, terms)
    effects_or_zero = np.nan_to_num(effects)
    if tags is None:
        tags = _suggest_tags(effects_or_zero, shoe_without(wager.rules))
        if wager.rules.shoe is not None:  # One card stands for each rank.
            tags = tags[FIRST_OF_RANK][RANK_OF]
    count = _count_of(wager, tags)
    tally = _tally(partial(_tally_batch, terms, shoe, count, cut), rounds, runner)
    by_count = tally.sum(axis=-1)  # [power, count]
    rounds_at, evs_at, _ = by_count
    counts = np.arange(-count.limit, count.limit + 1)
    is_met = rounds_at > 0
    trigger = _best_trigger(counts[is_met], evs_at[is_met])
    names = card_names(wager.rules, in_letters=True)
    cards = [PACK.index(card) for card in names]
    figures = {
        "effect": effects[cards],
        "tag": tags[cards],
        "correlation": _correlation(tags, effects_or_zero, shoe),
        "is_true_count": count.is_true,
        "start": count.end - tags @ shoe,
        "trigger": trigger,
        **_summarize_counts(*by_count[:, is_met]),
        **_summarize_perfect(tally),
        **_summarize_counter("tagged", tally, by_count[:, counts >= trigger].sum(axis=1)),
    }
    labels = {"card": list(names.values()), "count": counts[is_met]}
    settings = {"seed": runner.seed, "rounds": int(rounds_at.sum()), "penetration": penetration}
    return wager.dataset(SIDE_COUNT, figures, labels, **settings)


def _cards_to_cut(wager: Wager, penetration: float) -> int:
    """Count the cards ahead of the cut card. The last round must have all that it may need."""
    cards = wager.shoe.sum()
    longest = wager.deals.sizes[wager.chances > 0].max()
    cut = max(1, round(penetration * cards))
    deepest = cards - longest + 1
    if deepest < 2:
        raise InputError(f"{cards} cards are too few to count {wager.table.bet}: take fewer out")
    if cut > deepest:
        raise InputError(
            f"{wager.table.bet} may need {longest} cards, and so deep a round would lack them: "
            f"give a penetration of at most {1000 * deepest // cards / 1000:g}"
        )
    return cut


def _effects_of_removal(wager: Wager, terms: Terms) -> np.ndarray:
    """Find what taking out each real card adds to the EV. It is NaN for one that the shoe lacks."""
    held = np.flatnonzero(wager.shoe)
    ev = wager.table.ev
    # Effects that differ only by rounding are made the same, or made zero.
    changes = np.append(0.0, evs_after(terms, wager.shoe, held) - ev)
    first_alike = (abs(changes[:, None] - changes) <= _ROUNDING * (2 + ev)).argmax(axis=1)
    effects = np.full(len(PACK), np.nan)
    effects[held] = changes[first_alike][1:]
    return effects


def _count_of(wager: Wager, tags: np.ndarray) -> Count:
    """Set the count up as the main game's would be. Cards that were taken out have been seen."""
    if wager.rules.shoe is not None and (tags != tags[FIRST_OF_RANK][RANK_OF]).any():
        raise InputError("a shoe of ranks has no faces or suits to count: give ten tags")
    full = shoe_without(wager.rules)
    in_all = float(tags @ full)
    start, is_true = usual_count(tags.sum(), in_all, full.sum())
    end = start + in_all
    limit = abs(tags).max() * len(PACK) if is_true else abs(end) + abs(tags) @ wager.shoe
    return Count(tags, is_true, end, math.ceil(limit))


def _tally_batch(
    terms: Terms, shoe: np.ndarray, count: Count, cut: int, rounds: int, key: Key
) -> tuple[np.ndarray]:
    """Sum the rounds' EVs to the powers 0, 1 and 2, as [power, count, whether it is positive]."""
    evs, unseen, tags_left = deal_down(terms, shoe, count.tags, cut, rounds, key)
    evs[abs(evs) <= _ROUNDING] = 0
    places = 2 * (count.at(unseen, tags_left) + count.limit) + (evs > 0)
    sums = [np.bincount(places, evs**power, 2 * (2 * count.limit + 1)) for power in range(3)]
    return (np.reshape(sums, (3, -1, 2)),)


def _tally(batch: partial[tuple[np.ndarray]], rounds: int | None, runner: Runner) -> np.ndarray:
    """Tally so many rounds, or else as many as a first sample shows that the precision needs."""

    def run(start: int, stop: int, runner: Runner) -> np.ndarray:
        starts = range(start, stop, _BATCH_ROUNDS)
        batches = (partial(batch, min(_BATCH_ROUNDS, stop - at), runner.key(at)) for at in starts)
        return sum_of(runner.run(batches, count=len(starts)))[0]

    if rounds is not None:
        return run(0, rounds, runner)
    first = run(0, FIRST_ROUNDS, runner.span(0, 0.25))
    figures = _summarize_perfect(first)
    win = figures["perfect_win_per_100"]
    half_width = z_score(1 - CONFIDENCE) * figures["perfect_win_stderr"]
    needed = FIRST_ROUNDS * (half_width / (PRECISION * win)) ** 2 if win else MOST_ROUNDS
    if needed <= FIRST_ROUNDS:
        runner.report(1)
        return first
    stop = min(_BATCH_ROUNDS * math.ceil(needed / _BATCH_ROUNDS), MOST_ROUNDS)
    return first + run(FIRST_ROUNDS, stop, runner.span(0.25, 1))


def _best_trigger(counts: np.ndarray, wins: np.ndarray) -> float:
    """Return the count from which betting wins most, or NaN if it never wins."""
    from_here_up = wins[::-1].cumsum()[::-1]
    return counts[from_here_up.argmax()] if from_here_up.max() > 0 else math.nan


def _summarize_counts(
    rounds: np.ndarray, sums: np.ndarray, squares: np.ndarray
) -> dict[str, np.ndarray]:
    edge = sums / rounds
    variance = (squares / rounds - edge**2).clip(min=0) * bessel_factor(rounds)
    return {"frequency": rounds / rounds.sum(), "edge": edge, "stderr": np.sqrt(variance / rounds)}


def _summarize_perfect(tally: np.ndarray) -> dict[str, float]:
    where_positive = tally[..., 1]
    return _summarize_counter("perfect", tally, where_positive.sum(axis=1))


def _summarize_counter(name: str, tally: np.ndarray, sums: np.ndarray) -> dict[str, float]:
    """Work out a counter's figures, from the `sums` [power] of the rounds in which it bets."""
    rounds = tally[0].sum()
    bets, wins, squares = sums
    moments = np.array([[rounds, bets, wins], [bets, bets, wins], [wins, wins, squares]])
    frequency = ratio_of(moments, _BETS)
    win = ratio_of(moments, _WINS)
    edge = ratio_of(moments, _WINS, _BETS)
    figures = {
        "frequency": frequency.mean,
        "frequency_stderr": frequency.stderr,
        "edge": edge.mean,
        "edge_stderr": edge.stderr * np.sqrt(bessel_factor(bets)),
        "win_per_100": 100 * win.mean,
        "win_stderr": 100 * win.stderr,
    }
    return {f"{name}_{figure}": float(value) for figure, value in figures.items()}


# Whole-number tags that follow a bet's effects of removal.

# How much correlation may be given up for tags that are balanced, and then for smaller ones
_FOR_BALANCE = 0.1
_FOR_SIZE = 0.02


def _suggest_tags(effects: np.ndarray, shoe: np.ndarray) -> np.ndarray:
    """Find the smallest tags that follow the effects well, and sum to zero over the shoe."""
    if not effects.any():
        return np.zeros(len(effects))
    tags = _candidates(effects, shoe)
    fits = np.nan_to_num(_correlation(tags, effects, shoe)).round(12)  # So that equal fits tie
    imbalances = np.where(fits >= fits.max() - _FOR_BALANCE, abs(tags @ shoe), np.inf)
    fits[imbalances > imbalances.min()] = -1
    sizes = np.where(fits >= fits.max() - _FOR_SIZE, abs(tags).max(axis=1), np.inf)
    return tags[np.lexsort((-fits, sizes))[0]]  # The smallest, and of those the best fit


def _candidates(effects: np.ndarray, shoe: np.ndarray) -> np.ndarray:
    """Scale, shift and round the effects into sets of tags, [candidate, real card].

    Each also comes with any one group of equal effects moved as far as best balances it.
    """
    scales = np.arange(0.5, MAX_TAG, 0.05)[:, None, None]
    shifts = np.linspace(-0.4, 0.4, 9)[:, None]
    rounded = np.rint(scales * effects / abs(effects).max() + shifts) * (shoe > 0)
    plain = np.unique(rounded.reshape(-1, len(effects)).astype(int), axis=0)
    groups = (np.unique(effects[shoe > 0])[:, None] == effects) & (shoe > 0)
    moved = [plain - np.outer(np.rint(plain @ shoe / (group @ shoe)), group) for group in groups]
    return np.concatenate([plain, *moved]).clip(-MAX_TAG, MAX_TAG) + 0.0  # That leaves no -0.


def _correlation(tags: np.ndarray, effects: np.ndarray, shoe: np.ndarray) -> np.ndarray:
    """Correlate tags [..., real card] with effects over the shoe. NaN if either is constant."""

    def mean(values: np.ndarray) -> np.ndarray:
        return (values * shoe).sum(axis=-1, keepdims=True) / shoe.sum()

    x = tags - mean(tags)
    y = effects - mean(effects)
    with np.errstate(invalid="ignore"):
        return (mean(x * y) / np.sqrt(mean(x * x) * mean(y * y)))[..., 0]
