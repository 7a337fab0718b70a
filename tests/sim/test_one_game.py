"""The live game, the kernel and the counter play one game."""

import numpy as np
import pytest
from hypothesis import example, given

from bjlab.sim.engine.machine import STRIDE, build_machine
from bjlab.sim.engine.shuffling import pack_of
from bjlab.sim.live import Round
from bjlab.sim.one_seat import ONE_KEY, play
from bjlab.tables import Rules
from bjlab.tables.counting.indices import CountedChart
from bjlab.tables.counting.systems import CountingSystem
from bjlab.tables.game.cards import RANK_NAMES, RANKS
from bjlab.tables.game.compositions import compositions_of
from bjlab.tables.game.definition import ending
from bjlab.tables.game.real_cards import Card
from bjlab.tables.game.rules import is_infinite
from bjlab.tables.game.sights import sights_of
from bjlab.tables.strategy.policy import Policy, chart_policy
from support.counter import play_cards
from support.games import CHARTS, RULES, SEEDS, random_chart, random_seen_rules
from support.live import Follower
from support.slow import seeds
from support.stacked import stacked_shoes

ROUNDS = 25


def deals(rules, seed):
    """Shuffled shoes. In every other, one rank rises to the top, for splits and resplits."""
    source = np.random.default_rng(seed)
    for place in range(ROUNDS):
        cards = source.permutation(np.resize(pack_of(rules).cards, pack_of(rules).size))
        if place % 2:
            early = (cards == cards[0]) & (source.random(len(cards)) < 0.8)
            cards = cards[np.argsort(np.arange(len(cards)) / np.where(early, 8, 1), kind="stable")]
        yield cards.tolist()


class WithoutSuits(Round):
    """It pays a suited bonus as its mean, as the kernels do."""

    def ending_of(self, hand):
        return ending(self.rules, hand.state)


def by_the_live_game(rules, policy, cards, *, insures=False):
    left = [Card(RANK_NAMES[rank], "") for rank in cards]
    table = WithoutSuits(rules, lambda: left.pop(0))
    payoff = table.play(Follower(rules, policy, insures=insures))
    return pytest.approx(float(payoff)), len(cards) - len(left)


def by_the_kernel(rules, policy, cards):
    shoes = stacked_shoes(rules, cards)
    tally = play(build_machine(rules, policy), shoes, ONE_KEY, 1)
    return tally.ev.mean[-1], shoes.lanes["dealt"][0]


def by_the_counter(rules, chart, cards):
    always_insuring = CountedChart(CountingSystem(), chart, insurance=-1000)
    payoffs, used = play_cards(rules, always_insuring, cards)
    return sum(payoffs.values()), used


def random_choices(rules, seed):
    legal = compositions_of(rules).legal[sights_of(rules).upcards]
    liking = np.random.default_rng(seed).random(legal.shape) * [1, 1.5, 1, 3, 0.7]
    return Policy((legal * liking).argmax(axis=-1).astype(np.uint8), by_composition=True)


@given(RULES, CHARTS, SEEDS)
@example(Rules.parse("6D SP8 RSA OBO FREE BONUS DAN DDR"), random_chart(1), 1)  # The most endings
@example(Rules.parse("6D SP8 RSA OBO LS BONUS DAN DDR CH7 DBL3"), random_chart(1), 1)
def test_the_same_cards_and_choices_are_paid_the_same_and_use_as_many_cards(rules, chart, seed):
    """The kernel takes any legal choices, and the counter those of a chart."""
    by_chart, at_random = chart_policy(chart, rules), random_choices(rules, seed)
    for cards in deals(rules, seed):
        for policy in (by_chart, at_random):
            assert by_the_kernel(rules, policy, cards) == by_the_live_game(rules, policy, cards)
        if not is_infinite(rules):
            insured = by_the_live_game(rules, by_chart, cards, insures=True)
            assert by_the_counter(rules, chart, cards) == insured


@pytest.mark.parametrize("seed", seeds(1, 60))
def test_so_are_they_where_the_choices_go_by_the_hole_card(seed):
    rules = random_seen_rules(seed)
    for policy in (chart_policy(random_chart(seed, rules), rules), random_choices(rules, seed)):
        for cards in deals(rules, seed):
            assert by_the_kernel(rules, policy, cards) == by_the_live_game(rules, policy, cards)


@pytest.mark.parametrize(
    ("limit", "lowered", "message"),
    [
        ("SPLIT", 10 * STRIDE, "room for 10 endings"),
        ("_PACKED_HANDS", 3, "room for 3 split hands"),
        ("NODE", np.int16, "room for 32767 moves"),
    ],
)
def test_what_would_not_fit_the_machine_is_an_error(monkeypatch, limit, lowered, message):
    monkeypatch.setattr(f"bjlab.sim.engine.machine.{limit}", lowered)
    rules = Rules(decks=3, blackjack_pays="19:7")
    with pytest.raises(OverflowError, match=message):
        build_machine(rules, chart_policy(random_chart(1), rules), RANKS)
