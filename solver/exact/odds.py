"""The exact value of every action in every state, against every sight, for one game.

Let D(h) be the chances of the dealer's endings with the cards of the hand h out of the shoe. An
action that ends the hand is worth D(h) · payoffs. A draw is first charged what it would lose by
busting, and each card that does not bust it then brings a gain:

    value(h, draw) = D(h) · payoffs if it busts + Σ_card P(card | h) gain(h + card)
    gain(h)        = value(h, its action) - D(h) · payoffs if it busts

D has only the hole cards that fit the sight, less a natural that a peek would find. Values are then
joint with what the player knows of the hole card, and not conditional on it. So the player draws as
if that card were still in the shoe, and one division conditions a value when it is reported.
"""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...sim.runtime.jit import inline, kernel
from ...tables.game.actions import EQUAL, Action
from ...tables.game.card_sets import BUST, EMPTY, by_composition
from ...tables.game.cards import PIPS, RANKS, Cards
from ...tables.game.compositions import compositions_of
from ...tables.game.dealer import DEALER_ENDINGS, ON_NATURAL, peeks
from ...tables.game.definition import as_if_paid_for, payoff
from ...tables.game.rules import Rules
from ...tables.game.sights import sights_of
from .dealer import Shoes, dealer_chances, final_hands, sets_holding, shoes_of

# As plain numbers, for kernels
_ACTIONS = len(Action)
_DEALER_ENDINGS = len(DEALER_ENDINGS)
_STAND = Action.STAND.value
_HIT = Action.HIT.value
_DOUBLE = Action.DOUBLE.value
_SPLIT = Action.SPLIT.value

_ENUMERATING = threading.Lock()  # Or two threads that meet the same new rules would both do it


class Graph(NamedTuple):
    """The states of `Compositions` and the moves between them, as kernels take them."""

    after: np.ndarray  # [state, action, card]: the next state
    ends: np.ndarray  # [state, action]: the hand's ending, which for a draw is that of a bust
    sets: np.ndarray  # [state]: its set of cards
    twins: np.ndarray  # [state]: the state by whose values it chooses
    unsplit: int  # How many states, from the first, are of unsplit hands
    counts: np.ndarray  # [set, rank]
    sizes: np.ndarray  # [set]


class Odds:
    """The chances that follow from the rules and the shoe, whatever the strategy.

    Given the sights that are `wanted`, figures against any other mean nothing. The cards that are
    `out` have left the shoe, as the pair's other card has when a split hand is played. Only the
    hands that hold such a card are then valued.
    """

    def __init__(self, rules: Rules, wanted: Sequence[int] | None = None, out: Cards = ()) -> None:
        self.rules = rules
        self.out = out
        self.sights = sights_of(rules)
        self.wanted = np.arange(len(self.sights)) if wanted is None else np.array(wanted)
        with _ENUMERATING:
            self.sets = by_composition()
            self.final_hands = final_hands(rules, self.wanted.tolist())
            self.game = compositions_of(rules)
        twins = self.game.twins
        if out:  # A split hand then chooses by its own values.
            twins = np.arange(len(twins), dtype=twins.dtype)
        self.graph = Graph(
            after=self.game.after,
            ends=self.game.ends,
            sets=self.game.sets,
            twins=twins,
            unsplit=self.game.unsplit,
            counts=self.sets.counts,
            sizes=self.sets.sizes,
        )
        self.shoes = shoes_of(rules, out)
        self.peeks = np.array([peeks(rules, upcard) for upcard in RANKS])[self.sights.upcards]

        # [sight, dealer's ending, set], before any peek
        self.dealer = dealer_chances(self.final_hands, self.shoes, self.wanted, out)
        # [sight, set]: the chance that the hole card fits the sight
        self.fits = self.dealer.sum(axis=1)
        # [sight, set]: the chance that it does, and that a peek finds a natural
        self.stopped = self.dealer[:, ON_NATURAL] * self.peeks[:, None]

        shares = (np.array(rules.counts) / sum(rules.counts))[self.sights.upcards]
        firsts = self.next_card(np.array([EMPTY]))
        seconds = self.next_card(self.sets.grow[EMPTY])
        # [sight, first, second]: the chance of its upcard and these cards, whatever the hole card
        self.deals = shares[:, None, None] * firsts.swapaxes(1, 2) * seconds

    def legal(self, states: np.ndarray | slice) -> np.ndarray:
        """[sight, state, action]: whether the rules allow it."""
        return self.game.legal[:, states][self.sights.upcards]

    def chance_of_natural(self, sets: np.ndarray | int) -> np.ndarray:
        """[sight, ...]: the chance of a dealer's natural before any peek, with these sets out."""
        return _condition(self.dealer[:, ON_NATURAL, sets], self.fits[:, sets])

    def chance_known(self, sets: np.ndarray | int, peeked: np.ndarray | bool) -> np.ndarray:
        """[sight, ...]: the chance of what is known of the hole card, with these sets out."""
        return self.fits.take(sets, axis=1) - self.stopped.take(sets, axis=1) * peeked

    def past_peek(self, payoffs: np.ndarray) -> np.ndarray:
        """[sight, ending, dealer's ending]: `payoffs`, but 0 for a natural that a peek finds."""
        payoffs = payoffs[None].repeat(len(self.peeks), axis=0)
        payoffs[self.peeks, :, ON_NATURAL] = 0
        return payoffs

    def next_card(self, sets: np.ndarray) -> np.ndarray:
        """[sight, set, card]: the chance of each card, with these sets out of the shoe."""
        left = (self.shoes.counts[:, None] - self.shoes.taken * self.graph.counts[sets]).clip(min=0)
        return left / left.sum(axis=-1, keepdims=True).clip(min=1)

    def work_back(
        self,
        actions: np.ndarray,
        *,
        choose: bool = False,
        split_hands: bool = False,
        payoffs: np.ndarray | None = None,
    ) -> np.ndarray:
        """[sight, state, action]: its value, when `actions[sight, state]` are taken after it.

        A split, or an illegal action, has NaN.

        Args:
            actions: What the policy does in each state.
            choose: Overwrite them with the best. A split hand takes that of its unsplit twin,
                unless cards are `out`.
            split_hands: Value their states too, with no other card out than those that are `out`.
            payoffs: What to take the mean of, if not the game's own.
        """
        states = len(self.game.sets) if split_hands else self.game.unsplit
        values = np.zeros((len(actions), states, len(Action)))
        gains = np.empty(states)
        paid = self.past_peek(self.game.payoffs if payoffs is None else payoffs)
        by_sight = _BySight(
            self.wanted, self.sights.upcards, self.shoes, self.dealer, paid, self.game.legal
        )
        is_valued = np.append(sets_holding(self.out), True)  # The last is for BUST.
        _work_back(self.graph, by_sight, is_valued, choose, actions, values, gains)
        return values

    def before_peek(
        self, values: np.ndarray, states: np.ndarray, payoffs: np.ndarray | None = None
    ) -> np.ndarray:
        """[sight, ..., action]: the `values` of these states, with the rounds that a peek ends."""
        payoffs = self.game.payoffs if payoffs is None else payoffs
        stopped = self.stopped.take(self.game.sets[states], axis=1)[..., None]
        if_stopped = payoffs[self.game.stopped[states], ON_NATURAL]
        return values.take(states, axis=1) + stopped * if_stopped

    def as_seen(
        self,
        values: np.ndarray,
        states: np.ndarray,
        peeked: np.ndarray | bool,
        payoffs: np.ndarray | None = None,
    ) -> np.ndarray:
        """[sight, ..., action]: these states' `values`, given the sight and any peek so far."""
        before = self.before_peek(values, states, payoffs)
        joint = np.where(np.asarray(peeked)[..., None], values.take(states, axis=1), before)
        return _condition(joint, self.chance_known(self.game.sets[states], peeked)[..., None])

    def results(self) -> dict[str, np.ndarray]:
        """Make payoffs that count wins, pushes and losses. A free hand's loss counts as one."""
        endings = map(as_if_paid_for, self.game.endings)
        paid = [[payoff(self.rules, hand, dealer) for dealer in DEALER_ENDINGS] for hand in endings]
        return results_as_payoffs(np.array(paid, float))

    def survival(self, sets: np.ndarray, peeked: np.ndarray | bool) -> np.ndarray:
        """[sight, set]: the chance to take a card and not bust, given no natural if `peeked`."""
        longer = self.sets.grow[sets]
        known = self.chance_known(longer, np.expand_dims(peeked, -1))
        joint = (self.next_card(sets) * known * (longer != BUST)).sum(axis=-1)
        return _condition(joint, self.chance_known(sets, peeked))


def _condition(joint: np.ndarray, chance: np.ndarray) -> np.ndarray:
    """Condition on an event of this chance. It gives NaN where the chance is 0 but for rounding."""
    return joint / np.where(chance > 1e-14, chance, np.nan)


def results_as_payoffs(payoffs: np.ndarray) -> dict[str, np.ndarray]:
    """Make payoffs of 1 or 0, whose means are the chances to win, to push and to lose."""
    results = {"win": payoffs > 0, "push": payoffs == 0, "lose": payoffs < 0}
    return {name: happens.astype(float) for name, happens in results.items()}


class _BySight(NamedTuple):
    """What differs from one sight to the next."""

    wanted: np.ndarray  # The sights to work out
    upcards: np.ndarray  # [sight]
    shoes: Shoes
    dealer: np.ndarray  # [sight, dealer's ending, set]
    payoffs: np.ndarray  # [sight, ending, dealer's ending]
    legal: np.ndarray  # [upcard, state, action]


@kernel
def _work_back(
    graph: Graph,
    by_sight: _BySight,
    is_valued: np.ndarray,
    choose: bool,
    actions: np.ndarray,
    values: np.ndarray,
    gains: np.ndarray,
) -> None:
    """Fill `values`, and `actions` too if they are to be chosen. Overwrites `gains`."""
    for sight in by_sight.wanted:
        sight_values = values[sight]
        chosen = actions[sight]
        legal = by_sight.legal[by_sight.upcards[sight]]
        dealer = by_sight.dealer[sight]
        payoffs = by_sight.payoffs[sight]
        counts = by_sight.shoes.counts[sight]
        taken = by_sight.shoes.taken
        for state in range(len(sight_values)):  # A state comes after all those that it leads to.
            cards = graph.sets[state]
            if not is_valued[cards]:
                continue
            if_bust = _settle(dealer, cards, payoffs, graph.ends[state, _HIT])
            for action in range(_ACTIONS):
                value = np.nan
                if legal[state, action] and action != _SPLIT:
                    ending = graph.ends[state, action]
                    value = if_bust if action == _HIT else _settle(dealer, cards, payoffs, ending)
                    if _HIT <= action <= _DOUBLE:
                        after = graph.after[state, action]
                        value += _mean_gain(counts, taken, graph.counts[cards], after, gains)
                sight_values[state, action] = value
            if choose:
                chosen[state] = _best(sight_values, graph.twins[state], legal, state)
            # Splits are valued apart, so one gains NaN. That reaches only hands of one card.
            gains[state] = sight_values[state, chosen[state]] - if_bust
        if choose:  # Split hands that were not valued take their twins' actions.
            for state in range(len(sight_values), len(chosen)):
                chosen[state] = _best(sight_values, graph.twins[state], legal, state)


@inline
def _settle(dealer: np.ndarray, cards: int, payoffs: np.ndarray, ending: int) -> float:
    """D(h) · payoffs, for a hand that has these cards and this ending."""
    mean = 0.0
    for dealer_ending in range(_DEALER_ENDINGS):
        mean += dealer[dealer_ending, cards] * payoffs[np.uint64(ending), dealer_ending]
    return mean


@inline
def _mean_gain(
    counts: np.ndarray, taken: float, held: np.ndarray, after: np.ndarray, gains: np.ndarray
) -> float:
    """Σ_card P(card | h) gain(h + card), for the hand h that has `held[rank]`."""
    size = 0.0
    total = 0.0
    for card in range(len(PIPS)):
        left = max(0.0, counts[card] - taken * held[card])
        size += left
        total += left * gains[np.uint64(after[card])]
    return total / max(1.0, size)


@inline
def _best(values: np.ndarray, twin: int, legal: np.ndarray, state: int) -> int:
    """Choose a state's action by its twin's values. The first of equals wins, and NaN never."""
    best = _STAND if legal[state, _STAND] else _HIT
    highest = -np.inf
    for action in range(_ACTIONS):
        if legal[state, action] and values[twin, action] > highest + EQUAL:
            best = action
            highest = values[twin, action]
    return best
