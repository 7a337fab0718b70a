"""Effects of removal: what each card is worth to the player, and how well tags follow that.

Playing efficiency is the share of the gain from varying one's play that a count can win, by the
linear estimate of Griffin's The Theory of Blackjack. In each decision the best action leads the
next by m off the top. As cards leave, the lead moves by their effects of removal, and is about
normal with a deviation s. Changing the play whenever the lead is negative gains

    gain(m, s) = s φ(m/s) - m Φ(-m/s)

A count whose tags have a correlation r with those effects sees a deviation of only |r| s.
"""

from __future__ import annotations

import math
from functools import partial

import numpy as np

from ...sim.runtime.batches import Arrays, Progress, Runner
from ...tables import InputError, Rules
from ...tables.counting.indices import insurable_upcards
from ...tables.counting.kinds import REMOVAL, system_settings
from ...tables.counting.systems import CountingSystem, refuse_infinite, system_of
from ...tables.files import PathLike
from ...tables.game.actions import Action
from ...tables.game.cards import ACE, DECK, RANK_NAMES, RANKS, TEN, Total, ace_first
from ...tables.game.definition import INSURANCE_STAKE, insurance_ev, offers_insurance
from ...tables.game.rules import checked_rules
from ...tables.game.sights import refuse_seen_hole_card
from ...tables.game.states import states_of
from ...tables.lazy import xr
from ...tables.strategy.cells import total_row
from ...tables.strategy.policy import rows_of_states
from ..exact.odds import Odds
from ..exact.strategies import Analysis, Cells, best_composition, reach_chances

# The decisions are insurance and these hands, with 20 cards of one deck left. A larger shoe is
# taken at the depth where its ranks' shares vary as much.
_ROWS = [total_row(Total(points)) for points in range(10, 17)]
_LEFT = 20
# The SD of a mean over the cards left, if one card's is 1: they are a sample without replacement.
_SD_OF_MEAN = math.sqrt((sum(DECK) - _LEFT) / ((sum(DECK) - 1) * _LEFT))


def removal_effects(
    rules: Rules | str | None = None,
    system: CountingSystem | str | None = None,
    *,
    jobs: int | None = None,
    checkpoint: PathLike | None = None,
    progress: Progress | None = None,
) -> xr.Dataset:
    """Find the exact change in EV when a card of each rank leaves the shoe, in composition play.

    The result also has the system's `betting_correlation`, `insurance_correlation` and
    `playing_efficiency`. A rank that the shoe lacks has NaN, and so has insurance if it is not
    offered.

    Args:
        rules: The game, or its shorthand. None takes the defaults.
        system: A `CountingSystem`, or the name of one. None takes Hi-Lo.
        jobs: Workers. None takes the caller's `joblib.parallel_config`, or else every core.
        checkpoint: A folder in which to keep finished batches, and to look for them.
        progress: Called with the share of the work that is done.

    Returns:
        A dataset with each card's `effect`, `insurance_effect` and `tag`.

    Raises:
        InputError: If the shoe is infinite, or cannot spare a card.

    Example:
        >>> round(removal_effects().betting_correlation.item(), 2)
        0.96
    """
    rules = checked_rules(rules)
    system = system_of(system)
    refuse_infinite(rules)
    refuse_seen_hole_card(rules, "counting")
    held = [rank for rank in RANKS if rules.counts[rank]]
    games = [rules, *(_remove_card(rules, rank) for rank in held)]
    runner = Runner(0, jobs, checkpoint, progress)  # Nothing is dealt, so any seed will do.
    results = runner.run((partial(_solve_game, game) for game in games), count=len(games))
    evs, decisions, frequency = map(np.array, zip(*results, strict=True))  # Each by game
    round_evs, insurance_evs = evs.T
    effects = np.full(len(RANKS), np.nan)
    effects[held] = round_evs[1:] - round_evs[0]
    insurance_effects = np.full(len(RANKS), np.nan)
    if insurable_upcards(rules):
        insurance_effects[held] = insurance_evs[1:] - insurance_evs[0]
    tags = system.by_rank[held]
    cards = np.array(rules.counts)[held]
    data = {
        "ev": round_evs[0],
        "effect": effects,
        "insurance_effect": insurance_effects,
        "tag": system.by_rank,
        "betting_correlation": _correlation(tags, effects[held], cards),
        "insurance_correlation": _correlation(tags, insurance_effects[held], cards),
        "playing_efficiency": _playing_efficiency(decisions, frequency[0], tags, cards),
    }
    settings = system_settings(system, rules)
    return REMOVAL.build(rules, data, coords={"card": list(RANK_NAMES)}, **settings)


def _remove_card(rules: Rules, rank: int) -> Rules:
    counts = list(rules.counts)
    counts[rank] -= 1
    try:
        return rules.replace(shoe=ace_first(counts))
    except InputError as error:
        raise InputError(f"with one {RANK_NAMES[rank]} removed, {error}") from error


def _solve_game(rules: Rules) -> Arrays:
    """Work out the EVs of a round and of a unit of insurance, and then the `_decisions`."""
    odds = Odds(rules)
    best = best_composition(odds, split_hands=Cells(odds).has_split_hands)
    insurance = insurance_ev(rules.counts[TEN] / sum(rules.counts))
    return np.array([best.ev, insurance]), *_decisions(odds, best)


def _correlation(tags: np.ndarray, effects: np.ndarray, cards: np.ndarray) -> float:
    """Correlate over the shoe's cards, so that tens weigh most. It is NaN if either is constant."""
    if not (np.ptp(tags) and np.ptp(effects)):
        return np.nan
    moments = np.cov(tags, effects, fweights=cards)
    return moments[0, 1] / np.sqrt(moments[0, 0] * moments[1, 1])


def _decisions(odds: Odds, best: Analysis) -> tuple[np.ndarray, np.ndarray]:
    """Return the values [decision, action] on two cards, and how often any hand meets each."""
    row_of_composition = rows_of_states(states_of(odds.rules)).first[odds.game.coarse_states]
    frequency = np.equal.outer(_ROWS, row_of_composition) @ reach_chances(odds, best.actions).T
    values = Cells(odds).values(best.values)[_ROWS]
    values = np.vstack([values.reshape(frequency.size, -1), _insurance_values(odds.rules)])
    return values, np.append(frequency, odds.deals[ACE].sum())


def _insurance_values(rules: Rules) -> np.ndarray:
    """Value declining and taking insurance, with the ace out, as a decision's first two actions."""
    values = np.full(len(Action), np.nan)
    if offers_insurance(rules, ACE):
        tens = rules.counts[TEN] / (sum(rules.counts) - 1)
        values[:2] = 0, INSURANCE_STAKE * insurance_ev(tens)
    return values


def _playing_efficiency(
    values: np.ndarray, frequency: np.ndarray, tags: np.ndarray, cards: np.ndarray
) -> float:
    """Estimate the share of the gain from varying one's play that these tags can win.

    `values` is [game, decision, action], off the top and then without a card of each rank.
    The result is NaN if the tags do not differ, or if there is nothing to gain.
    """
    best_two = np.nan_to_num(values[:1], nan=-np.inf).argsort()[..., -2:]
    leads = np.diff(np.take_along_axis(values, best_two, axis=-1))[..., 0]  # [game, decision]
    is_known = np.isfinite(leads).all(axis=0)
    lead = leads[0, is_known]
    effects = leads[1:, is_known] - lead
    shares = cards / cards.sum()
    tags = tags - shares @ tags
    effects = effects - shares @ effects
    # A lead is a mean over the N cards, so one that leaves moves it by its own part over N - 1.
    scale = (cards.sum() - 1) * _SD_OF_MEAN
    with np.errstate(divide="ignore", invalid="ignore"):
        perfect_sd = scale * np.sqrt(shares @ effects**2)
        counted_sd = scale * np.abs(shares * tags @ effects) / np.sqrt(shares @ tags**2)
        won = frequency[is_known] @ _gain(lead, counted_sd)
        possible = frequency[is_known] @ _gain(lead, perfect_sd)
        return float(won / possible)


def _gain(lead: np.ndarray, deviation: np.ndarray) -> np.ndarray:
    from scipy.special import ndtr  # Slow to import

    score = lead / deviation.clip(min=1e-12)
    return deviation * np.exp(-(score**2) / 2) / math.sqrt(2 * math.pi) - lead * ndtr(-score)
