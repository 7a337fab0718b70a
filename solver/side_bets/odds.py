"""`side_odds`: a side bet's par table, and on request a check by dealing or a count."""

from __future__ import annotations

import math
from functools import partial

import numpy as np

from ...sim.engine.dealing import PENETRATION
from ...sim.rounds import checked_rounds, run_rounds
from ...sim.runtime.batches import Batch, Progress, Runner, sum_of
from ...sim.runtime.streams import Key
from ...sim.side_bets.shoes import deal_outcomes, pack_of_real_cards
from ...tables import Rules
from ...tables.errors import note_unused, number, switch
from ...tables.game.rules import checked_rules, is_infinite
from ...tables.lazy import xr
from ...tables.side_bets.bet import Pays, SideBet
from ...tables.side_bets.deals import Without
from ...tables.side_bets.named import checked_bet
from ...tables.side_bets.tags import Tags, checked_tags
from .countability import count_side_bet
from .exact import Wager, wager_of

FALSE_ALARM = 1e-4  # The most often that a right table fails its check


def side_odds(
    bet: SideBet | str,
    rules: Rules | str | None = None,
    *,
    pays: Pays | None = None,
    without: Without = None,
    rounds: float | None = None,
    count: bool = False,
    tags: Tags | None = None,
    penetration: float | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> xr.Dataset:
    """Find a side bet's exact par table, with a check by dealing or with what counting it wins.

    Args:
        bet: One's own, or a name such as `21+3`.
        rules: The game, or its shorthand. Only the shoe and the dealer's soft 17 matter.
        pays: Other odds to 1: all in order, as a list or as in `"25,5:2"`, or a dict of some.
        without: Cards to take out of the shoe, as in `"Qh 5s"`.
        rounds: How many to deal, as a check. For a count, how many to sample: None takes enough
            to give the perfect counter's win to 2.5%, and at most four million.
        count: Whether to find the effects of removal, and what a counter wins.
        tags: For a count: a system's name, 10 numbers for A,2,...,9,T, 13 for A,2,...,K, 4 for
            ♠♥♦♣, or a dict such as `{"10": -2, "Qh": -6}`. None suggests some.
        penetration: For a count, the share of the shoe that is dealt. None is 0.75.
        seed: A seed gives identical results for any `jobs`. None draws a new one.
        jobs: Workers. None takes the caller's `joblib.parallel_config`, or else every core.
        progress: Called with the share of the work that is done.

    Returns:
        A dataset with `pays` and `chance` by `outcome`, `ev`, `house_edge`, `sd` and
        `hit_frequency`. A check adds `share` and `passed`. A count adds `effect` and `tag` by
        `card`, `edge` by `count`, `trigger`, `perfect_win_per_100` and `tagged_win_per_100`.

    Raises:
        InputError: If an outcome has no pay, the shoe lacks the cards or the suits for the bet, or
            an argument is of the wrong kind or out of range.

    Example:
        >>> round(side_odds("perfect-pairs", "8D").house_edge.item(), 6)
        0.040964
    """
    bet = checked_bet(bet)
    rules = checked_rules(rules)
    runner = Runner(seed, jobs, progress=progress)
    rounds = None if rounds is None else checked_rounds(rounds)
    depth = number("penetration", PENETRATION if penetration is None else penetration, 0.001, 1)
    card_tags = None if tags is None else checked_tags(tags)
    wager = wager_of(bet, rules, pays, without)
    if switch("count", count):
        return count_side_bet(wager, card_tags, depth, rounds, runner)
    note_unused("no count is asked for", tags=tags is not None, penetration=penetration is not None)
    if rounds is not None:
        return check_by_dealing(wager, rounds, runner)
    note_unused("no cards are dealt", seed=seed is not None, jobs=jobs is not None)
    return wager.dataset()


def check_by_dealing(wager: Wager, rounds: int, runner: Runner) -> xr.Dataset:
    """Deal the bet, and test each outcome's count exactly, as a binomial."""
    table = wager.table
    deals = wager.deals
    pack = pack_of_real_cards(wager.shoe, replaced=is_infinite(wager.rules))
    player, dealer = (part.growth() for part in deals.parts)

    def batch(size: int, key: Key) -> Batch:
        return partial(deal_outcomes, pack, player, dealer, deals.outcomes, size, key)

    (tally,) = sum_of(run_rounds(runner, batch, rounds))
    dealt = np.pad(tally, (0, len(table.outcomes) - len(tally)))
    p_values = _p_values(dealt, rounds, table.chances.clip(max=1))
    figures = {
        "dealt": dealt,
        "share": dealt / rounds,
        "p_value": p_values,
        "dealt_ev": (dealt * table.pays).sum() / rounds,
        "dealt_stderr": table.sd / math.sqrt(rounds),
        "passed": p_values.min() * len(dealt) > FALSE_ALARM,
    }
    return wager.dataset(figures=figures, seed=runner.seed, rounds=rounds)


def _p_values(hits: np.ndarray, rounds: int, chances: np.ndarray) -> np.ndarray:
    """Return two-sided binomial p-values: twice the smaller tail."""
    from scipy.special import betainc  # Slow to import, and most commands never need it.

    def at_least(count: np.ndarray, chance: np.ndarray) -> np.ndarray:
        return np.where(count > 0, betainc(count.clip(min=1), rounds - count + 1, chance), 1)

    tails = at_least(hits, chances), at_least(rounds - hits, 1 - chances)
    return (2 * np.minimum(*tails)).clip(max=1)
