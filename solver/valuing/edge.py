"""The exact worth of a strategy, and the hands on which composition play would beat it."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from ...tables import Rules
from ...tables.errors import switch
from ...tables.game.actions import ACTION_NAMES, EQUAL
from ...tables.game.cards import RANK_NAMES, show_cards
from ...tables.game.dealer import DEALER_ENDINGS
from ...tables.strategy.insurance import insurance_of, when_to_insure
from ...tables.write.labels import edge_in_words, percent, rules_in_brief
from ...tables.write.report.document import Record, Report
from ...tables.write.report.parts import TOP_ROWS, Block, Entry, Facts, Grid, number
from ..exact.odds import Odds
from ..exact.strategies import Analysis, analyse, best_basic, best_composition, reach_chances
from ..strategy import (
    BASIC,
    COMPOSITION,
    Strategy,
    allow_strategy_alone,
    label_of,
    name_of,
    policy_of,
    rules_for,
)


@dataclass(frozen=True)
class CompositionException:
    """A hand whose cards call for another action than its total does."""

    cards: str
    upcard: str
    best: str
    instead_of: str
    gain: float  # Per round, from learning this one alone and using it on unsplit hands
    doubled: bool = False  # Whether the hand has doubled, so that to surrender is to rescue it
    hole: str | None = None  # The hole card or its group, if the game shows that


class Returns(NamedTuple):
    """A strategy's means over a round, in initial bets."""

    ev: float
    total_bet: float  # The player's own stakes, with doubles and splits
    insurance_gain: float  # From insuring whenever the cards seen favour it. It is not in `ev`.
    insurance_stake: float  # It is not in `total_bet`.

    @property
    def with_insurance(self) -> Returns:
        """The figures of a player who takes that insurance."""
        ev = self.ev + self.insurance_gain
        total_bet = self.total_bet + self.insurance_stake
        return Returns(ev, total_bet, insurance_gain=0, insurance_stake=0)

    @property
    def rtp(self) -> float:
        """The return to player, as a share of the initial bet."""
        return 1 + self.ev

    @property
    def rtp_of_total(self) -> float:
        """The return to player, as a share of all that is staked."""
        return 1 + self.ev / self.total_bet


@dataclass(frozen=True)
class Edge(Record):
    """What a strategy is worth in one game, exactly, off the top of the shoe.

    Attributes:
        rules: The game.
        strategy: The strategy's name, or that of its file.
        returns: Its `ev`, `total_bet` and `rtp`, and what insurance adds where that pays.
        exceptions: The hands where composition play beats it, if they were asked for.
        composition_gain: What composition play as a whole gains a round, if they were asked for.
    """

    rules: Rules
    strategy: str
    returns: Returns
    exceptions: tuple[CompositionException, ...] | None = None
    composition_gain: float | None = None

    @property
    def ev(self) -> float:
        """The EV of a round, without insurance."""
        return self.returns.ev

    @property
    def house_edge(self) -> float:
        """What the house wins a round, as a share of the initial bet, without insurance."""
        return -self.returns.ev

    def report(self) -> Report:
        """Describe it, as `bjlab edge` does. The figures include any insurance that it advises."""
        return Report("House edge", [self._answer(), self._facts(), *self._exception_blocks()])

    def json_fields(self) -> dict[str, Any]:
        """Return what `bjlab edge` prints for `--json`."""
        returns = self.returns
        fields = {
            "rules": self.rules.to_dict(),
            "strategy": self.strategy,
            "ev": self.ev,
            "house_edge": self.house_edge,
            "rtp": returns.rtp,
            "total_bet": returns.total_bet,
            "rtp_of_total": returns.rtp_of_total,
            "insurance_gain": returns.insurance_gain,
            "insured_ev": returns.with_insurance.ev,
        }
        if self.exceptions is not None:
            fields["exceptions"] = [asdict(exception) for exception in self.exceptions]
        return fields

    def _answer(self) -> str:
        clause = edge_in_words(self.returns.with_insurance.ev)
        return f"{clause[0].upper()}{clause[1:]}."

    def _facts(self) -> Facts:
        insured = self.returns.with_insurance
        extra_bets = "paid doubles and splits" if self.rules.free_bets else "doubles and splits"
        if self.returns.insurance_gain:
            extra_bets = f"insurance, {extra_bets}"
        facts = {
            "Rules": rules_in_brief(self.rules),
            "Strategy": self.strategy,
            "House edge": number(-insured.ev, "z.4%"),
            "EV per round": f"{insured.ev:+z.12f} (exact), off the top of the shoe",
            "Total bet": f"{insured.total_bet:.6f} initial bets, with {extra_bets}",
            "RTP": f"{insured.rtp:.4%} of the initial bet, {insured.rtp_of_total:.4%} of the total",
        }
        if self.returns.insurance_gain:
            uninsured = percent(self.returns.ev, 4)
            included = f"These figures include it. Without it, the EV is {uninsured}."
            facts["Insurance"] = " ".join([*when_to_insure(self.rules), included])
        return Facts(facts)

    def _exception_blocks(self) -> list[Block]:
        if self.exceptions is None or self.composition_gain is None:
            return []
        if not self.exceptions:
            return ["Composition play beats this strategy on no hand."]
        rows = [_exception_row(exception) for exception in self.exceptions]
        return [
            f"Composition play as a whole gains {percent(self.composition_gain, 6)} a round. "
            "Here each exception is valued alone, and on unsplit hands.",
            Grid(["Hand", "Play", "Instead of", "Gain per round"], rows, left=3, top=TOP_ROWS),
        ]


def _exception_row(exception: CompositionException) -> list[Entry]:
    hand = f"{exception.cards} v {exception.upcard}"
    plays = [exception.best, exception.instead_of]
    if exception.hole:
        hand += f" with {exception.hole}"
    if exception.doubled:
        hand = f"doubled {hand}"
        plays = [play.replace("surrender", "rescue") for play in plays]
    return [hand, *plays, number(exception.gain, "+z.6%")]


def edge(
    rules: Rules | str | None = None, strategy: Strategy = BASIC, *, exceptions: bool = False
) -> Edge:
    """Give the exact house edge, EV and return to player of a strategy, off the top of the shoe.

    Args:
        rules: The game, or its shorthand. Default: a table's own, or else two decks.
        strategy: `"basic"`, `"composition"`, `"stand-at-N"`, a stored table or a chart of your own.
            In Python it may be a `Chart`, a dataset or a function `f(cards, upcard, legal)`.
        exceptions: List the hands where composition play beats the strategy, by what each is worth.

    Returns:
        A record whose `returns` have the `ev`, the `total_bet` and the `rtp`.

    Raises:
        InputError: If the strategy is unknown, its file cannot be read, or its function names an
            action that is not legal.

    Example:
        >>> f"{edge('6D').returns.rtp:.2%}"
        '99.59%'
    """
    rules, strategy = allow_strategy_alone(rules, strategy)
    lists_exceptions = switch("exceptions", exceptions)
    odds = Odds(rules_for(strategy, rules))
    returns = returns_from(odds, analysis_of(odds, strategy))
    if not lists_exceptions:
        return Edge(odds.rules, label_of(strategy), returns)
    best = best_composition(odds)
    ranked = tuple(_find_exceptions(odds, strategy, best))
    return Edge(odds.rules, label_of(strategy), returns, ranked, best.ev - returns.ev)


def exact_ev(rules: Rules | str | None = None, strategy: Strategy = BASIC) -> float:
    """Give the mean result of a round off the top of the shoe. The house edge is its negative.

    Args:
        rules: The game, or its shorthand. None takes a table's own, or else the defaults.
        strategy: `"basic"`, `"composition"`, `"stand-at-N"`, a file, a table, a `Chart`, or a
            function `f(cards, upcard, legal)` that names an action. It may be given alone.

    Returns:
        The EV of the hands, per initial bet, without any insurance.

    Raises:
        InputError: If the strategy is unknown, its file cannot be read, or its function names an
            action that is not legal.

    Example:
        >>> f"{exact_ev('6D'):.3%}"
        '-0.406%'
        >>> def never_bust(cards, upcard, legal):
        ...     return "hit" if sum(cards) < 12 else "stand"
        >>> exact_ev("6D", never_bust) < -0.05
        True
    """
    rules, strategy = allow_strategy_alone(rules, strategy)
    return analysis_of(Odds(rules_for(strategy, rules)), strategy).ev


def composition_exceptions(
    rules: Rules | str | None = None, strategy: Strategy = BASIC
) -> list[CompositionException]:
    """List the hands where composition play beats a strategy.

    Args:
        rules: The game, or its shorthand. None takes a table's own, or else the defaults.
        strategy: `"basic"`, `"composition"`, `"stand-at-N"`, a file, a table, a `Chart`, or a
            function `f(cards, upcard, legal)` that names an action. It may be given alone.

    Returns:
        A record for each, with the `best` action and its `gain`, the most valuable first.

    Raises:
        InputError: If the strategy is unknown, its file cannot be read, or its function names an
            action that is not legal.

    Example:
        >>> first = composition_exceptions()[0]
        >>> first.cards, first.upcard, first.best
        ('10,2', '4', 'hit')
    """
    rules, strategy = allow_strategy_alone(rules, strategy)
    odds = Odds(rules_for(strategy, rules))
    return _find_exceptions(odds, strategy, best_composition(odds))


def analysis_of(odds: Odds, strategy: Strategy) -> Analysis:
    """Value any strategy. Solving for basic or composition play gives its values too."""
    if name_of(strategy) == BASIC:
        _, analysis = best_basic(odds)
        return analysis
    if name_of(strategy) == COMPOSITION:
        return best_composition(odds)
    return analyse(odds, policy_of(strategy, odds.rules))


def returns_of(rules: Rules, strategy: Strategy) -> Returns:
    """Find a strategy's returns in a game."""
    odds = Odds(rules)
    return returns_from(odds, analysis_of(odds, strategy))


def returns_from(odds: Odds, analysis: Analysis) -> Returns:
    """Add the total bet and the insurance to the EV of an analysis."""
    # The total bet is the EV of a game in which every hand is paid what it risks.
    risks = np.array([[ending.risks] * len(DEALER_ENDINGS) for ending in odds.game.endings], float)
    total_bet = analyse(odds, analysis.policy, payoffs=risks).ev
    insurance = insurance_of(odds.rules, analysis.policy)
    return Returns(analysis.ev, total_bet, insurance.gain, insurance.stake)


def _find_exceptions(odds: Odds, strategy: Strategy, best: Analysis) -> list[CompositionException]:
    """Rank the unsplit hands on which the `best` play's action beats the strategy's."""
    played = analyse(odds, policy_of(strategy, odds.rules, best.policy), every_action=True)
    unsplit = np.arange(odds.game.unsplit)
    dealt = odds.game.two_cards
    values = played.values[:, unsplit]
    values[:, dealt] = odds.before_peek(played.values, dealt)  # An early surrender comes before it.

    # Each of these is [sight, state].
    usual = played.actions[:, unsplit]
    better = best.actions[:, unsplit]
    lead = _value_of(better, values) - _value_of(usual, values)
    chances = reach_chances(odds, played.actions)[:, unsplit]

    exceptions = [
        CompositionException(
            cards=show_cards(odds.game.hand(state).cards[::-1]),
            upcard=RANK_NAMES[odds.sights.upcards[sight]],
            best=ACTION_NAMES[better[sight, state]],
            instead_of=ACTION_NAMES[usual[sight, state]],
            gain=float(chances[sight, state] * lead[sight, state]),
            doubled=odds.game.hand(state).doubled,
            hole=odds.sights.hole_name(sight),
        )
        for sight, state in np.argwhere((lead > EQUAL) & (chances > 0))
    ]
    return sorted(exceptions, key=lambda exception: -exception.gain)


def _value_of(actions: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Pick from `values[sight, state, action]` those of the `actions[sight, state]`."""
    return np.take_along_axis(values, actions[..., None], axis=-1)[..., 0]
