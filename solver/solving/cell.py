"""One cell on its own: its trials, and how their intervals close in on the exact values.

These are the trials that `solve` runs. Here they run to a set number, with a *point* of estimates
after each doubling. Each batch is dealt twice from one key: with its luck taken out, and left in.

The first point has about a hundred trials, too few for the normal approximation: they may all miss
a rare card that would have mattered. So an interval allows for unseen results that stray by R, as
Wilson's interval for a share does. From n trials, with a = z² R / 2n, its half-width is

    a + √(a² + (z × standard error)²)

The allowance soon fades, and leaves the interval that a table has. R is the step from losing the
stake to winning it, or twice the standard deviation of a trial if that is more. Taking the luck out
divides that step by about the size of the shoe: the guesses err only by ignoring the cards dealt.
"""

from __future__ import annotations

import math
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from ...sim.cell_trials import FEWEST_OF_A_DEAL, Deals, combine_strata, deals_by_row, play_trials
from ...sim.engine.luck import ROUNDING
from ...sim.runtime.batches import Progress, Runner
from ...tables import InputError, Rules
from ...tables.errors import warn, whole_number
from ...tables.game.actions import Action, best_actions
from ...tables.game.cards import RANK_NAMES, Typed, parse_cards
from ...tables.game.hole_groups import SHOWN, parse_group, show_group
from ...tables.game.rules import is_infinite
from ...tables.game.sights import WITH
from ...tables.lazy import xr
from ...tables.results.intervals import CONFIDENCE, checked_confidence, z_score
from ...tables.results.kinds import ONE_CELL
from ...tables.strategy.cells import (
    DEALT_ROWS,
    HANDS,
    NO_ROW,
    Cell,
    Row,
    columns_of,
    dealt_row,
    hands_of,
)
from ...tables.strategy.functions import function_policy
from ...tables.strategy.policy import Policy
from ..advising.hand import parse_row
from ..exact.odds import Odds
from ..exact.strategies import Cells, analyse, best_basic
from ..strategy import (
    BASIC,
    Strategy,
    allow_strategy_alone,
    label_of,
    name_of,
    policy_of,
    rules_for,
)

TRIALS = 1_000_000
FEWEST_TRIALS = 100
MOST_TRIALS = 10**11

_LARGEST_BATCH = 2**17
_FIGURES = ("ev", "stderr", "ci_low", "ci_high")
_FOR_ANY_CARDS = "`bjlab hand` and `advise` value any cards"


def simulate_cell(
    hand: str | int,
    upcard: str | int,
    rules: Rules | str | None = None,
    strategy: Strategy = BASIC,
    *,
    trials: float = TRIALS,
    confidence: float = CONFIDENCE,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> xr.Dataset:
    """Try every action of one cell on the same cards, and see the estimates near the exact values.

    Args:
        hand: A row of the chart, such as `16`, `"soft 18"`, `"A,7"` or `"8,8"`.
        upcard: The dealer's card, or with a seen hole card a column such as `"10 with 2-6"`.
        rules: The game, or its shorthand. Default: a table's own, or else two decks.
        strategy: How to go on after the first action: `"basic"`, `"composition"`, `"stand-at-N"`,
            a stored table or a chart of your own. In Python it may be a `Chart`, a dataset or a
            function `f(cards, upcard, legal)`.
        trials: How many times to try each action, as in 1e8.
        confidence: Of each interval, and of the lead.
        seed: A seed gives identical results for any `jobs`. None draws a new one.
        jobs: Workers. None takes the caller's `joblib.parallel_config`, or else every core.
        progress: Called with the share of the work that is done.

    Returns:
        A dataset with each action's `ev` and interval after each doubling of the `trials`, the
        same with the luck left in as `plain_ev`, and its `exact_ev`. An illegal action has NaN.
        `best` is the action that leads, and `tie` says whether that is still uncertain.

    Raises:
        InputError: If the game has no such cell, or an argument is out of range.

    Example:
        >>> from bjlab import simulate_cell
        >>> cell = simulate_cell("hard 16", "10", seed=1)
        >>> cell.best.item(), cell.tie.item()
        ('hit', False)
    """
    rules, strategy = allow_strategy_alone(rules, strategy)
    rules = rules_for(strategy, rules)
    trials = whole_number("trials", trials, FEWEST_TRIALS, MOST_TRIALS)
    alpha = 1 - checked_confidence(confidence)
    runner = Runner(seed, jobs, progress=progress)
    cell, deals = find_cell(hand, upcard, rules)

    policy, exact_ev = value_exactly(cell, strategy, Odds(rules, deals.column_sights))
    points = trials_by_point(deals.chances, trials)
    adjusted = run_trials(rules, policy, deals, points, runner.span(0, 0.5), adjust=True)
    plain = run_trials(rules, policy, deals, points, runner.span(0.5, 1), adjust=False)

    variables = {
        "exact_ev": exact_ev,
        "best": str(adjusted[-1].leader()),
        "tie": not adjusted[-1].is_lead_certain(alpha),
    }
    for prefix, estimates in (("", adjusted), ("plain_", plain)):
        figures = np.stack([estimate.intervals(alpha) for estimate in estimates], axis=1)
        variables |= {prefix + name: figure for name, figure in zip(_FIGURES, figures, strict=True)}
    return ONE_CELL.build(
        rules,
        variables,
        coords={"trials": points.sum(axis=1)},
        hand=hands_of(rules)[cell.row],
        upcard=columns_of(rules)[cell.column],
        strategy=label_of(strategy),
        seed=runner.seed,
        confidence=confidence,
    )


def value_exactly(cell: Cell, strategy: Strategy, odds: Odds) -> tuple[Policy, np.ndarray]:
    """Return the strategy's policy, and each action's exact value when that is followed."""
    if name_of(strategy) == BASIC:  # One column of the chart is quicker to solve than all.
        _, analysis = best_basic(odds)
        return analysis.policy, Cells(odds).values(analysis.values)[cell]
    if callable(strategy):  # The actions tried lead to hands that its own play may never meet.
        policy = function_policy(strategy, odds.rules, every_hand=True)
    else:
        policy = policy_of(strategy, odds.rules)
    return policy, Cells(odds).values(analyse(odds, policy, every_action=True).values)[cell]


# Running the trials


def trials_by_point(chances: np.ndarray, trials: int) -> np.ndarray:
    """Return [point, deal]: how many trials each deal has had, as the total doubles to `trials`."""
    needed = FEWEST_OF_A_DEAL * len(chances)
    if trials < needed:
        warn(f"This cell has so many hands that it needs {needed:,} trials, and gets them.")
    totals = [max(trials, needed)]
    while totals[0] // 2 >= max(FEWEST_TRIALS, needed):
        totals.insert(0, totals[0] // 2)

    counts = np.full(len(chances), FEWEST_OF_A_DEAL, np.int64)
    points = []
    for total in totals:
        shortfalls = (total * chances - counts).clip(min=0)
        counts = counts + _share_out(total - counts.sum(), shortfalls)
        points.append(counts)
    return np.array(points)


def _share_out(trials: int, weights: np.ndarray) -> np.ndarray:
    """Divide some trials in proportion to the weights, in whole numbers that add up."""
    running = weights.cumsum()
    ends = np.round(trials * running / (running[-1] or 1))
    return np.diff(ends, prepend=0).astype(np.int64)


def run_trials(
    rules: Rules, policy: Policy, deals: Deals, points: np.ndarray, runner: Runner, *, adjust: bool
) -> list[Estimate]:
    """Play up to each point in turn, and return the estimate at each."""
    play = partial(play_trials, rules, policy, deals, deals.legal, adjust=adjust)
    steps = np.diff(points, axis=0, prepend=0)
    batch_counts = [math.ceil(step.sum() / _LARGEST_BATCH) for step in steps]
    batches = (
        partial(play, (step + number) // count, runner.key(point, number))  # Near-equal parts
        for point, (step, count) in enumerate(zip(steps, batch_counts, strict=True))
        for number in range(count)
    )
    shoe_size = math.inf if is_infinite(rules) else sum(rules.counts)
    luck_left = 1 / shoe_size if adjust else 1
    estimates = []
    results = products = np.zeros(())
    with closing(runner.run(batches, count=sum(batch_counts))) as sums:
        for trials, count in zip(points, batch_counts, strict=True):
            for batch_results, batch_products in islice(sums, count):
                results = results + batch_results
                products = products + batch_products
            means, covariance = combine_strata(deals.chances, trials, results, products)
            sample_size = 1 / (deals.chances**2 / trials).sum()
            estimates.append(Estimate(deals.legal, sample_size, means, covariance, luck_left))
    return estimates


# Intervals


@dataclass(frozen=True)
class Estimate:
    """The mean result of each legal action at one point, and how their errors covary."""

    actions: tuple[Action, ...]
    sample_size: float  # Kish's effective one: a rare deal's trials count for less.
    means: np.ndarray
    covariance: np.ndarray
    luck_left: float  # Roughly, the share of a rare card's luck that stays in its trial's result

    def intervals(self, alpha: float) -> np.ndarray:
        """Return [figure, action], for the `_FIGURES` of all actions. An illegal one has NaN."""
        figures = np.full((len(_FIGURES), len(Action)), np.nan)
        variances = self.covariance.diagonal()
        for action, ev, variance in zip(self.actions, self.means, variances, strict=True):
            stderr = _stderr(variance)
            half_width = self._half_width(stderr, _stake(action), alpha)
            if action == Action.SURRENDER and variance == 0:  # It draws no card, so it is certain.
                stderr = half_width = 0.0
            figures[:, action] = ev, stderr, ev - half_width, ev + half_width
        return figures

    def leader(self) -> Action:
        return self.actions[best_actions(self.means)]

    def is_lead_certain(self, alpha: float) -> bool:
        """Tell whether the leader is ahead of every rival by more than the lead's half-width.

        The actions were played on the same cards, so a lead's variance allows for their covariance.
        """
        best = self.actions.index(self.leader())
        rivals = [rival for rival in range(len(self.actions)) if rival != best]
        variances = self.covariance.diagonal()
        for rival in rivals:
            stderr = _stderr(variances[best] + variances[rival] - 2 * self.covariance[best, rival])
            stake = max(_stake(self.actions[best]), _stake(self.actions[rival]))
            half_width = self._half_width(stderr, stake, alpha / len(rivals))
            if self.means[best] - self.means[rival] <= half_width:
                return False
        return True

    def _half_width(self, stderr: float, stake: int, alpha: float) -> float:
        """Apply the formula at the head of this file."""
        z = z_score(alpha)
        sd = stderr * math.sqrt(self.sample_size)
        stray = 2 * max(stake * self.luck_left, sd)
        allowance = z**2 * stray / (2 * self.sample_size)
        return allowance + math.hypot(allowance, z * stderr)


def _stderr(variance: float) -> float:
    return math.sqrt(max(variance, 0) + ROUNDING**2)


def _stake(action: Action) -> int:
    return 2 if action in (Action.DOUBLE, Action.SPLIT) else 1


# Reading the cell as it was typed


def find_cell(hand: Typed, upcard: Typed, rules: Rules) -> tuple[Cell, Deals]:
    """Return the cell of the game's chart that these name, and the ways in which it is dealt."""
    cell = Cell(_find_row(hand, rules), _find_column(upcard, rules))
    deals = deals_by_row(rules, cell.column).get(cell.row)
    if deals is None:
        label = cell.label(hands_of(rules), columns_of(rules))
        raise InputError(f"this game never comes to {label}, so there is nothing to try")
    return cell, deals


def _find_row(hand: Typed, rules: Rules) -> Row:
    """Find a row by its name, or by two cards that are in it."""
    rows = hands_of(rules)
    if (name := parse_row(hand)) is None:
        cards = parse_cards(hand)
        if len(cards) == 2 and (row := dealt_row(cards)) != NO_ROW:
            hands_in_row = np.count_nonzero(np.triu(row == DEALT_ROWS))  # In either order, once
            if hands_in_row > 1:
                warn(f"This tries every {rows[row]}, not {hand} alone. {_FOR_ANY_CARDS}.")
            return row
    elif name in rows:
        return rows.index(name)
    added = f", or one of its other rows, as in {rows[-1]!r}" if len(rows) > len(HANDS) else ""
    raise InputError(
        f"this game's chart has no row {str(hand)!r}: give hard 4 to 20, soft 12 to 20 or a pair, "
        f"as in 16, A,7 or 8,8{added}. {_FOR_ANY_CARDS}"
    )


def _find_column(upcard: Typed, rules: Rules) -> int:
    """Find a column by its upcard and what is seen of the hole card, or by the dealer's total."""
    columns = columns_of(rules)
    if rules.hole_card == SHOWN:
        name = parse_row(upcard)
    else:
        card, _, group = " ".join(str(upcard).lower().split()).partition(WITH)
        name = ",".join(RANK_NAMES[rank] for rank in parse_cards(card))
        if group:
            name += WITH + show_group(parse_group(group))
    if name not in columns:
        of_that_upcard = [column for column in columns if column.startswith(f"{name}{WITH}")]
        examples = " or ".join(map(repr, of_that_upcard or [columns[4], columns[-1]]))
        raise InputError(
            f"this game's chart has no column {str(upcard)!r}: give one such as {examples}"
        )
    return columns.index(name)
