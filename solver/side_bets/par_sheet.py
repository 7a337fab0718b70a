"""`par_sheet`: the odds of every wager in one game, and their check through whole shoes."""

from __future__ import annotations

import math
import os
import shlex
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ...sim.engine.dealing import PENETRATION
from ...sim.engine.outcomes import place_of
from ...sim.engine.tally import Tally
from ...sim.rounds import rounds_for_a_check
from ...sim.runtime.batches import Progress, Runner
from ...tables import InputError, Rules
from ...tables.errors import of_kind
from ...tables.files import PathLike
from ...tables.game.cards import ACE, TEN
from ...tables.game.definition import insurance_ev, offers_insurance
from ...tables.game.fields import DECLARED
from ...tables.game.rules import is_infinite
from ...tables.lazy import xr
from ...tables.results.intervals import t_score
from ...tables.results.kinds import RESULTS
from ...tables.results.rows import signed
from ...tables.side_bets.bet import SideBet
from ...tables.side_bets.kinds import PAR
from ...tables.side_bets.named import NAMED_BETS, checked_bet
from ..checking.dealing import CheckDeal
from ..checking.table import FALSE_ALARMS
from ..exact.odds import Odds
from ..exact.strategies import Analysis
from ..strategy import (
    BASIC,
    COMPOSITION,
    Strategy,
    allow_strategy_alone,
    label_of,
    name_of,
    rules_for,
)
from ..valuing.bust import dealer_figures, outcomes_of
from ..valuing.edge import analysis_of, exact_ev, returns_from
from .distribution import Distribution, distribution_of, split_extremes
from .exact import wager_of

ROUNDS = 10**7


def par_sheet(
    rules: Rules | str | None = None,
    strategy: Strategy = BASIC,
    *,
    side_bets: Sequence[SideBet | str] | SideBet | str = (),
    rounds: float = ROUNDS,
    seed: int | None = None,
    jobs: int | None = None,
    checkpoint: PathLike | None = None,
    progress: Progress | None = None,
) -> xr.Dataset:
    """Find the odds of each wager in a game, and check them through whole shoes.

    Args:
        rules: The game, or its shorthand. Default: a table's own, or else two decks.
        strategy: `"basic"`, `"composition"`, `"stand-at-N"`, a stored table or a chart of your own.
            In Python it may be a `Chart`, a dataset or a function `f(cards, upcard, legal)`.
        side_bets: A side bet, with any other pays as in `"perfect-pairs=30,10,5"`. May be repeated.
            In Python several are a list, in which any may be a `SideBet`.
        rounds: How many to check with, and how many trials to give the rounds that split.
        seed: A seed gives identical results for any `jobs`. None draws a new one.
        jobs: Workers. None takes the caller's `joblib.parallel_config`, or else every core.
        checkpoint: A folder in which to keep finished batches, and to look for them.
        progress: Called with the share of the work that is done.

    Returns:
        A dataset that is true only if its check `passed`. It has a round's `ev`, `variance` and
        `hit_frequency` off the top, and each net result's `payoff_share`. A standard error of 0
        marks a figure as exact. `export` writes the sheet.

    Raises:
        InputError: If an argument is of the wrong kind or out of range, or a side bet is unknown
            or needs suits that the shoe lacks.

    Example:
        >>> round(par_sheet("SP1", rounds=1e4).variance.item(), 2)
        1.25
    """
    _refuse_misplaced_bet(rules)
    _refuse_misplaced_bet(strategy)
    rules, strategy = allow_strategy_alone(rules, strategy)
    rules = rules_for(strategy, rules)
    rounds = rounds_for_a_check(rounds)
    bets = _checked_bets(side_bets)
    runner = Runner(seed, jobs, checkpoint, progress)
    sides = _side_figures(bets, rules)
    odds = Odds(rules)
    analysis = analysis_of(odds, strategy)
    distribution = distribution_of(odds, analysis, rounds, runner.part("splits", 0, 0.3))
    with closing(CheckDeal(rules, analysis.policy, rounds, runner.span(0.3, 1))) as deal:
        # The workers deal the shoes while this thread works out the rest.
        results = [*distribution.payoffs, *split_extremes(odds, analysis)]
        returns = _return_figures(odds, strategy, analysis)
        effects = _rule_effects(rules)
        xr.DataArray(0)  # The first array of a process imports xarray, which is slow.
        verdict = _verdict(analysis.ev, distribution, np.abs(results).max(), deal)
    data = {
        "ev": analysis.ev,
        "most_won": max(0, *results),
        "most_lost": -min(0, *results),
        "insurance_ev": _insurance_ev(rules),
        **_spread_figures(distribution),
        **returns,
        **effects,
        **dealer_figures(odds, after_peek=False),
        **sides,
        **verdict,
    }
    labels = {"outcome": list(outcomes_of(rules)), "result": list(RESULTS)}
    return PAR.build(
        rules,
        data,
        coords=labels | {"payoff": distribution.payoffs},
        seed=runner.seed,
        rounds=rounds,
        rounds_per_shoe=deal.per_shoe,
        penetration=PENETRATION,
        command=_command(rules, strategy, bets, rounds, runner.seed),
    )


def _refuse_misplaced_bet(argument: Any) -> None:
    """Refuse a side bet in the place of the rules or the strategy."""
    try:
        bets = _checked_bets(argument)
    except InputError:
        return
    if bets:
        raise InputError(f"{bets[0].name} is a side bet: give it by name, as side_bets=...")


def _checked_bets(bets: Sequence[SideBet | str] | SideBet | str) -> list[SideBet]:
    of_kind("side_bets", bets, Sequence | SideBet, "a list of names, or of SideBets")
    return list(map(checked_bet, [bets] if isinstance(bets, str | SideBet) else bets))


def _side_figures(bets: list[SideBet], rules: Rules) -> dict[str, Any]:
    tables = [wager_of(bet, rules).table for bet in bets]
    return {
        "side_name": [table.bet for table in tables],
        "side_terms": [table.terms for table in tables],
        "side_place": [place for place, table in enumerate(tables) for _ in table.outcomes],
        "side_outcome": [outcome for table in tables for outcome in table.outcomes],
        "side_pays": [pays for table in tables for pays in table.pays],
        "side_chance": [chance for table in tables for chance in table.chances],
    }


def _insurance_ev(rules: Rules) -> float:
    """Value insurance with only the ace out of the shoe. It is NaN if it is never offered."""
    if not (offers_insurance(rules, ACE) and rules.counts[ACE]):
        return np.nan
    cards_left = sum(rules.counts) - (0 if is_infinite(rules) else 1)
    return insurance_ev(rules.counts[TEN] / cards_left)


def _spread_figures(distribution: Distribution) -> dict[str, Any]:
    win_push_loss = np.array([[1], [0], [-1]])
    by_result = distribution.mean_of(np.sign(distribution.payoffs) == win_push_loss)
    chances = distribution.chances
    variance = distribution.variance
    return {
        "variance": variance.mean,
        "variance_stderr": variance.stderr,
        "hit_frequency": by_result.mean[RESULTS.index("win")],
        "split_chance": distribution.split,
        "payoff_share": chances.mean,
        "payoff_stderr": chances.stderr,
        "payoff_unsplit": distribution.unsplit,
        "result_share": by_result.mean,
        "result_stderr": by_result.stderr,
    }


def _return_figures(odds: Odds, strategy: Strategy, analysis: Analysis) -> dict[str, Any]:
    """Find the returns of the sheet's strategy, and then of basic and composition play."""
    others = [name for name in (BASIC, COMPOSITION) if name != name_of(strategy)]
    analyses = analysis, *(analysis_of(odds, name) for name in others)
    returns = [returns_from(odds, each) for each in analyses]
    return {
        "play_name": [label_of(strategy), *others],
        "play_ev": [each.ev for each in returns],
        "total_bet": [each.total_bet for each in returns],
        "insurance_gain": [each.insurance_gain for each in returns],
    }


# What each of a game's rules adds to the default game's house edge, under basic strategy.

_VARIANTS = ("1D", "6D", "8D", "H17", "6:5", "ENHC", "D10", "NDAS", "RSA", "HSA", "LS")


def _rule_effects(rules: Rules) -> dict[str, Any]:
    """Value each changed rule alone, and in turn. Rules interact, so only those in turn add up."""
    rules = Rules.parse(str(rules))  # As the sheet names it: NO-NATURALS drops the peek.
    changed = _changed_rules(rules)
    ev_of = cache(exact_ev)
    game = default = Rules()
    alone = []
    in_turn = []
    for name in changed:
        change = {name: getattr(rules, name)}
        before = game
        game = game.replace(**change)
        in_turn.append(ev_of(before) - ev_of(game))
        try:
            alone.append(ev_of(default) - ev_of(default.replace(**change)))
        except InputError:  # The shoe is too short for the default game's splits.
            alone.append(math.nan)
    return {
        "default_ev": ev_of(default),
        "changed_rule": changed,
        "effect_alone": alone,
        "effect_in_turn": in_turn,
        **({} if changed else _variants()),
    }


@cache
def _variants() -> dict[str, Any]:
    """Value common changes to the default game, whose own sheet has no changed rule to show."""
    return {"variant": _VARIANTS, "variant_ev": tuple(map(exact_ev, _VARIANTS))}


def _changed_rules(rules: Rules) -> list[str]:
    """Name the rules that are not the default game's.

    A shoe of ranks comes last, since it may be long enough only for the game's own splits.
    """
    changed = [name for name in DECLARED if getattr(rules, name) != getattr(Rules(), name)]
    if rules.shoe is None:
        return changed
    return [*(name for name in changed if name not in ("decks", "shoe")), "shoe"]


# A par sheet against the cards.
#
# Shoes of a fixed number of rounds have the distribution of a round off the top. As in a table's
# check, figures agree if they differ by at most z standard errors, plus z² R / n for an estimate
# from n results of size up to R.

_FIGURES = 4  # Compared besides each result's chance: two EVs, the variance and a split's EV


class _Test(NamedTuple):
    """One figure, as the sheet has it and as it was dealt."""

    figure: str
    expected: float
    dealt: float
    allowed: float

    @property
    def miss(self) -> float:
        """The difference, as a share of what is allowed."""
        return abs(self.dealt - self.expected) / self.allowed


def _verdict(ev: float, sheet: Distribution, largest: float, deal: CheckDeal) -> dict[str, Any]:
    """Judge the sheet by the shoes. `largest` is the most that a round wins or loses."""
    shoes, to_cut_card = deal.tallies()
    tests = _run_tests(ev, sheet, max(1, largest), shoes)
    return {
        "tested": [test.figure for test in tests],
        "test_expected": [test.expected for test in tests],
        "test_found": [test.dealt for test in tests],
        "test_allowed": [test.allowed for test in tests],
        "passed": all(test.miss <= 1 for test in tests),
        "cut_card_ev": to_cut_card.adjusted_ev.mean[-1],
        "cut_card_stderr": to_cut_card.adjusted_ev.stderr[-1],
    }


def _run_tests(ev: float, sheet: Distribution, largest: float, shoes: Tally) -> list[_Test]:
    """Compare the EV, the variance, the chance that agrees least, and the EV of a split."""
    z = t_score(FALSE_ALARMS / (_FIGURES + len(sheet.payoffs)), shoes.groups)
    rounds = shoes.rounds[-1]  # A tally's last item is for all rounds together.

    def test(figure: str, expected: Any, dealt: Any, stderr: Any, size: float) -> _Test:
        allowed = z * stderr + z**2 * size / rounds
        return _Test(figure, float(expected), float(dealt), float(allowed))

    means = {"EV, with luck taken out": shoes.adjusted_ev, "EV, as dealt": shoes.ev}
    tests = [test(name, ev, mean[-1], error[-1], largest) for name, (mean, error) in means.items()]
    stderr = np.hypot(sheet.variance.stderr, shoes.variance.stderr[-1])
    variance = sheet.variance.mean
    tests.append(test("Variance", variance, shoes.variance_with_suits, stderr, largest**2))

    places = np.array([place_of(shoes.by_payoff, payoff) for payoff in sheet.payoffs])
    # The shoes' tally tells results apart only to 0.01, so those that share a place are pooled.
    chances, stderrs = sheet.mean_of(places == places[:, None])
    shares = shoes.by_payoff[places] / rounds
    stderrs = np.hypot(stderrs, np.sqrt((chances * (1 - chances)).clip(min=0) / rounds))
    names = (f"Chance of a net result of {signed(payoff)}" for payoff in sheet.payoffs)
    by_result = (test(*row, size=1) for row in zip(names, chances, shares, stderrs, strict=True))
    tests.append(max(by_result, key=lambda result: result.miss))
    if sheet.trials:
        tests.append(test("EV of a split, in the trials", sheet.split_ev, *sheet.tried_ev, largest))
    return tests


# The command that makes the sheet again.


def _command(
    rules: Rules, strategy: Strategy, bets: list[SideBet], rounds: int, seed: int
) -> str | None:
    """Write the command, or return None if the sheet needs what only Python can give."""
    if not (isinstance(strategy, str | os.PathLike) and all(map(_is_named, bets))):
        return None
    words = ["bjlab", "par", "--rules", str(rules)]
    for bet in bets:
        pays = ",".join(f"{pay:.15g}" for pay in bet.pays.values())
        words += ["--side", bet.name if bet == NAMED_BETS[bet.name] else f"{bet.name}={pays}"]
    if name_of(strategy) != BASIC:
        words += ["--strategy", label_of(strategy)]
    return shlex.join([*words, "--rounds", str(rounds), "--seed", str(seed)])


def _is_named(bet: SideBet) -> bool:
    """Tell whether it is one of the named bets, but for what its outcomes pay."""
    named = NAMED_BETS.get(bet.name)
    if named is None:
        return False
    return replace(bet, pays=named.pays) == named and list(bet.pays) == list(named.pays)
