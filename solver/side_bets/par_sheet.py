"""`par_sheet`."""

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
from ...sim.rounds import checked_check_rounds
from ...sim.runtime.batches import Progress, Runner
from ...sim.runtime.estimates import t_score
from ...tables import InputError, Rules
from ...tables.errors import of_kind
from ...tables.files import PathLike
from ...tables.game.cards import ACE, TEN
from ...tables.game.definition import insurance_ev, offers_insurance
from ...tables.game.fields import DECLARED
from ...tables.game.rules import is_infinite
from ...tables.lazy import xr
from ...tables.results.kinds import RESULTS
from ...tables.results.rows import signed
from ...tables.side_bets.bet import SideBet
from ...tables.side_bets.kinds import PAR
from ...tables.side_bets.named import NAMED_BETS, checked_bet
from ..checking.dealing import CheckDeal
from ..checking.table import FALSE_ALARMS
from ..exact.odds import Odds
from ..exact.strategies import Analysis
from ..strategy import BASIC, COMPOSITION, Strategy, name_of, rules_for
from ..valuing.bust import dealer_figures, outcomes_of
from ..valuing.edge import analysis_of, exact_ev, returns_from
from .distribution import Distribution, distribution_of, split_extremes
from .exact import wager_of

# What each of a game's rules adds to the default game's house edge, under basic strategy.

_VARIANTS = ("1D", "6D", "8D", "H17", "6:5", "ENHC", "D10", "NDAS", "RSA", "HSA", "LS")


def effects_of(rules: Rules, progress: Progress) -> dict[str, Any]:
    """A par sheet's variables. Rules act on each other, so only the effects in turn add up."""
    rules = Rules.parse(str(rules))  # As the sheet names it: NO-NATURALS drops the peek.
    ev_of, default, changed = cache(exact_ev), Rules(), _changed_rules(rules)
    alone, in_turn, game = [], [], default
    for done, name in enumerate(changed, start=1):
        change = {name: getattr(rules, name)}
        before, game = game, game.replace(**change)
        in_turn.append(ev_of(before) - ev_of(game))
        try:
            alone.append(ev_of(default) - ev_of(default.replace(**change)))
        except InputError:  # The shoe is too short for the default game's splits.
            alone.append(math.nan)
        progress(done / len(changed))
    return {
        "default_ev": ev_of(default),
        "changed_rule": changed,
        "effect_alone": alone,
        "effect_in_turn": in_turn,
        **({} if changed else _variants()),
    }


@cache
def _variants() -> dict[str, Any]:
    """The default game differs from itself in nothing, so it is set beside common changes."""
    return {"variant": _VARIANTS, "variant_ev": tuple(map(exact_ev, _VARIANTS))}


def _changed_rules(rules: Rules) -> list[str]:
    """A shoe of ranks comes last, since it may be long enough only for the game's own splits."""
    changed = [name for name in DECLARED if getattr(rules, name) != getattr(Rules(), name)]
    if rules.shoe is None:
        return changed
    return [*(name for name in changed if name not in ("decks", "shoe")), "shoe"]


# A par sheet against the cards.
#
# Shoes of a fixed number of rounds have the distribution of a round off the top. As in a table's
# check, figures agree if they differ by at most z standard errors, plus z² R / n for an estimate
# from n results of size up to R.

_FIGURES = 4  # Those that are compared, besides the chance of each result


class Test(NamedTuple):
    figure: str
    expected: float
    found: float
    allowed: float

    @property
    def miss(self) -> float:
        """As a share of what is allowed."""
        return abs(self.found - self.expected) / self.allowed


def tests_of(ev: float, sheet: Distribution, largest: float, shoes: Tally) -> list[Test]:
    """`largest` is the most that a round wins or loses."""
    z = t_score(FALSE_ALARMS / (_FIGURES + len(sheet.payoffs)), shoes.groups)
    rounds, largest = shoes.rounds[-1], max(1, largest)

    def test(figure: str, expected: Any, found: Any, stderr: Any, size: float) -> Test:
        return Test(figure, float(expected), float(found), float(z * stderr + z**2 * size / rounds))

    means = {"EV, with luck taken out": shoes.adjusted_ev, "EV, as dealt": shoes.ev}
    tests = [test(name, ev, mean[-1], error[-1], largest) for name, (mean, error) in means.items()]
    variance, stderr = sheet.variance
    stderr = np.hypot(stderr, shoes.variance.stderr[-1])
    tests.append(test("Variance", variance, shoes.variance_with_suits, stderr, largest**2))

    places = np.array([place_of(shoes.by_payoff, payoff) for payoff in sheet.payoffs])
    chances, stderrs = sheet.mean_of(places == places[:, None])  # Shoes tell them apart to 0.01.
    found = shoes.by_payoff[places] / rounds
    stderrs = np.hypot(stderrs, np.sqrt((chances * (1 - chances)).clip(min=0) / rounds))
    names = (f"Chance of a net result of {signed(payoff)}" for payoff in sheet.payoffs)
    by_result = (test(*each, size=1) for each in zip(names, chances, found, stderrs, strict=True))
    tests.append(max(by_result, key=lambda each: each.miss))
    if sheet.trials:
        tests.append(test("EV of a split, in the trials", sheet.split_ev, *sheet.tried_ev, largest))
    return tests


# `par_sheet`.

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
    """The odds of each wager in a game, checked through whole shoes. `export` writes the sheet.

    Args:
        rules: The game, or its shorthand. None takes a table's own, or else the defaults.
        strategy: `"basic"`, `"composition"`, `"stand-at-N"`, a file, a table, a `Chart`, or a
            function `f(cards, upcard, legal)` that names an action.
        side_bets: Names such as `"21+3"`, or bets of one's own.
        rounds: How many to check with, and how many trials to give the rounds that split.
        seed: A seed gives identical results for any `jobs`. None draws a new one.
        jobs: Workers. None takes the caller's `joblib.parallel_config`, or else every core.
        checkpoint: A folder in which to keep finished batches, and to look for them.
        progress: Called with the share of the work that is done.

    Returns:
        A dataset that is true only if its check `passed`. It has a round's `ev`, `variance` and
        `hit_frequency` off the top, and each net result's `payoff_share`. A standard error of 0
        marks a figure as exact.

    Raises:
        InputError: If an argument is of the wrong kind or out of range, or a side bet is unknown
            or needs suits that the shoe lacks.

    Example:
        >>> round(par_sheet("SP1", rounds=1e4).variance.item(), 2)
        1.25
    """
    rules, rounds, bets = rules_for(strategy, rules), checked_check_rounds(rounds), _bets(side_bets)
    runner, odds = Runner(seed, jobs, checkpoint, progress), Odds(rules)
    sides, analysis = _side_tables(bets, rules), analysis_of(odds, strategy)
    effects = effects_of(rules, runner.span(0, 0.1).report)
    distribution = distribution_of(odds, analysis, rounds, runner.part("splits", 0.1, 0.4))
    results = [*distribution.payoffs, *split_extremes(odds, analysis)]
    with closing(CheckDeal(rules, analysis.policy, rounds, runner.span(0.4, 1))) as deal:
        returns = _returns(odds, strategy, analysis)  # While the shoes are dealt
        verdict = _verdict(analysis.ev, distribution, np.abs(results).max(), deal)
    data = {
        "ev": analysis.ev,
        "most_won": max(0, *results),
        "most_lost": -min(0, *results),
        "insurance_ev": _insurance_ev(rules),
        **_spread(distribution),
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


def _bets(given: Sequence[SideBet | str] | SideBet | str) -> list[SideBet]:
    of_kind("side_bets", given, Sequence | SideBet, "a list of names, or of SideBets")
    return list(map(checked_bet, [given] if isinstance(given, str | SideBet) else given))


def _side_tables(bets: list[SideBet], rules: Rules) -> dict[str, Any]:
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
    """With only the ace out of the shoe. NaN if it is never offered."""
    if not (offers_insurance(rules, ACE) and rules.counts[ACE]):
        return np.nan
    return insurance_ev(rules.counts[TEN] / (sum(rules.counts) - (not is_infinite(rules))))


def _spread(distribution: Distribution) -> dict[str, Any]:
    by_result = distribution.mean_of(np.sign(distribution.payoffs) == np.array([[1], [0], [-1]]))
    chances, variance = distribution.chances, distribution.variance
    return {
        "variance": variance.mean,
        "variance_stderr": variance.stderr,
        "hit_frequency": by_result.mean[0],
        "split_chance": distribution.split,
        "payoff_share": chances.mean,
        "payoff_stderr": chances.stderr,
        "payoff_unsplit": distribution.unsplit,
        "result_share": by_result.mean,
        "result_stderr": by_result.stderr,
    }


def _returns(odds: Odds, strategy: Strategy, analysis: Analysis) -> dict[str, Any]:
    others = [name for name in (BASIC, COMPOSITION) if name != name_of(strategy)]
    analyses = analysis, *(analysis_of(odds, name) for name in others)
    returns = [returns_from(odds, each) for each in analyses]
    names = [_typed(strategy) or "the given strategy", *others]
    return {
        "play_name": names,
        "play_ev": [each.ev for each in returns],
        "total_bet": [each.total_bet for each in returns],
        "insurance_gain": [each.insurance_gain for each in returns],
    }


def _verdict(ev: float, sheet: Distribution, largest: float, deal: CheckDeal) -> dict[str, Any]:
    shoes, cut = deal.tallies()
    tests = tests_of(ev, sheet, largest, shoes)
    names = "tested", "test_expected", "test_found", "test_allowed"
    return dict(zip(names, zip(*tests, strict=True), strict=True)) | {
        "passed": all(test.miss <= 1 for test in tests),
        "cut_card_ev": cut.adjusted_ev.mean[-1],
        "cut_card_stderr": cut.adjusted_ev.stderr[-1],
    }


def _command(
    rules: Rules, strategy: Strategy, bets: list[SideBet], rounds: int, seed: int
) -> str | None:
    """The one that makes the same sheet, unless that needs what only Python can give."""
    options = [("rules", str(rules)), *(("side", _typed_bet(bet)) for bet in bets)]
    options += [("strategy", _typed(strategy))] * (name_of(strategy) != BASIC)
    options += [("rounds", str(rounds)), ("seed", str(seed))]
    if not all(value for _, value in options):
        return None
    return " ".join(["bjlab par", *(f"--{name} {shlex.quote(value)}" for name, value in options)])


def _typed(strategy: Strategy) -> str:
    """Its name or its file, or else nothing."""
    if not isinstance(strategy, str | os.PathLike):
        return ""
    return name_of(strategy) or os.fsencode(strategy).decode(errors="replace")


def _typed_bet(bet: SideBet) -> str:
    """As `--side` takes it, or nothing for a bet of one's own."""
    named = NAMED_BETS.get(bet.name)
    if not named or replace(bet, pays=named.pays) != named or [*bet.pays] != [*named.pays]:
        return ""
    pays = ",".join(f"{pay:.15g}" for pay in bet.pays.values())
    return bet.name if bet == named else f"{bet.name}={pays}"
