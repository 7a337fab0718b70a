from collections import Counter

import numpy as np
import pytest

from bjlab.sim.counting.counter import scale_of
from bjlab.sim.engine.shuffling import pack_of
from bjlab.solver.simulating import seating_of
from bjlab.solver.strategy import chart_of
from bjlab.tables import Chart, InputError, Rules
from bjlab.tables.counting.indices import CountedChart, Index
from bjlab.tables.counting.systems import CountingSystem
from bjlab.tables.game.cards import parse_cards
from bjlab.tables.strategy.cells import HANDS, PAIR_ROWS, SHAPE, UPCARDS
from support.counter import PlainCounter, play_cards, play_cards_at_table
from support.slow import slow

HI_LO = CountingSystem()
ONE_DECK = Rules(decks=1)
STAND_FROM_ZERO = Index("hard 16", "10", 0, "S", "H")


def counted(rules, *indices, insurance=None):
    return CountedChart(HI_LO, chart_of("basic", rules), indices, insurance)


def erratic(system, source):
    """A strategy in which every cell changes twice, so that any miscount shows."""
    indices = []
    for row, column in np.ndindex(SHAPE):
        choices = ["H", "H", "S", "Dh", "Ds", "Rh"] + ["P"] * 6 * (row in PAIR_ROWS)
        first, second, third = map(str, source.choice(choices, 3))
        low, names = int(source.integers(-4, 2)), (HANDS[row], UPCARDS[column])
        indices += [Index(*names, low, second, first), Index(*names, low + 2, third, second)]
    return CountedChart(system, Chart.stand_at(17), tuple(indices), insurance=0)


GAMES = [
    ("2D LS", HI_LO),
    ("2D H17 ENHC LS RSA", CountingSystem("Halves", rounding="round")),
    ("2D ES HSA 6:5", CountingSystem("KO")),
    ("3D NDAS D10", CountingSystem("Zen", rounding="truncate", deck_estimate="half")),
    ("classroom", HI_LO),
]


def plain_shoes(rules, strategy, source, shoes, **seats):
    """Each shoe's cards, and a plain counter's rounds, payoffs by count and cards used."""
    charts = {}
    for _ in range(shoes):
        cards = source.permutation(pack_of(rules).cards).tolist()
        plain, payoffs, rounds = PlainCounter(rules, strategy, cards, **seats), Counter(), 0
        plain.charts = charts
        while plain.dealt < 0.65 * len(cards) - 4 * (len(plain.seats) - 1):
            count = plain.count()
            payoffs[count] += plain.play_round()
            rounds += 1
        yield cards, rounds, (pytest.approx(dict(payoffs)), plain.dealt)


@pytest.mark.parametrize(("game", "system"), [*GAMES[:3], *(slow(*case) for case in GAMES[3:])])
@pytest.mark.parametrize("shoes", [10, slow(60)])
def test_the_kernel_plays_as_a_plain_counter_does(game, system, shoes):
    rules, source = Rules.parse(game), np.random.default_rng(1)
    strategy = erratic(system, source)
    for cards, rounds, expected in plain_shoes(rules, strategy, source, shoes):
        assert play_cards(rules, strategy, cards, rounds=rounds) == expected


@pytest.mark.parametrize(("game", "system"), [*(slow(*case) for case in GAMES[:3]), *GAMES[3:]])
@pytest.mark.parametrize(
    ("spots", "others", "shoes"), [(3, 2, 10), slow(1, 0, 40), slow(1, 1, 40), slow(3, 2, 40)]
)
def test_a_table_is_played_as_a_plain_counter_plays_it(game, system, spots, others, shoes):
    rules, source = Rules.parse(game), np.random.default_rng(2)
    strategy, seating = erratic(system, source), seating_of(rules, spots, others)
    seats = {"spots": spots, "others": [counted(rules)] * others}
    for cards, rounds, expected in plain_shoes(rules, strategy, source, shoes, **seats):
        assert play_cards_at_table(rules, strategy, seating, cards, rounds=rounds) == expected


@pytest.mark.parametrize(("index", "expected"), [(-2, ({0: 2}, 7)), (-3, ({0: 3}, 9))])
def test_tens_are_resplit_only_while_the_count_says_to_split(index, expected):
    # The count is -2 at the deal and -3 after the next ten. The dealer's 16 busts on either ten.
    strategy = counted(ONE_DECK, Index("pair 10", "6", index, "P", "S"))
    assert play_cards(ONE_DECK, strategy, parse_cards("T 6 T T  T 9 T 9 T")) == expected


@pytest.mark.parametrize("hole", ["5", "7", "10"])
def test_a_hole_card_that_has_not_been_shown_is_never_counted(hole):
    strategy = counted(ONE_DECK, STAND_FROM_ZERO)
    # 9,7 v 10 is -1 and hits into a bust. A five in the hole would make it 0, and stand.
    assert play_cards(ONE_DECK, strategy, parse_cards(f"9 10 7 {hole} 10 6")) == ({0: -1}, 5)
    # 7,5,4 v 10 is +1, and stands at an index of 1. A ten in the hole would make it 0, and hit.
    strategy = counted(ONE_DECK, STAND_FROM_ZERO._replace(index=1))
    _, dealt = play_cards(ONE_DECK, strategy, parse_cards(f"7 10 5 {hole} 4 5 10"))
    assert dealt == (6 if hole == "5" else 5)


def test_the_next_bet_counts_the_shown_hole_card_but_no_draw_that_was_not_dealt():
    # The bust leaves 10, 10, 6, 5, 10 seen: -1. The dealer's 15 does not draw the 2.
    cards = parse_cards("10 10 6 5 10   2 9 9 9 10")
    payoffs, _ = play_cards(ONE_DECK, counted(ONE_DECK), cards, rounds=2)
    assert payoffs == {0: -1, -2: 2}


@pytest.mark.parametrize(
    ("peek", "cards", "payoff"),
    [
        (True, "5 A 4 10", 0),  # +1, though the hole card would take it to 0
        (True, "5 A 7 10", -1),
        (True, "5 A 4 9 10", -1.5),
        (False, "5 A 4 9 10", 0),  # The dealer's second card follows the player's draw.
        (False, "5 A 4 10 9", -1.5),
    ],
)
def test_insurance_is_decided_on_the_three_visible_cards(peek, cards, payoff):
    rules = Rules(decks=1, peek=peek)
    strategy = CountedChart(HI_LO, Chart.stand_at(17), insurance=1)
    assert play_cards(rules, strategy, parse_cards(cards))[0] == {0: payoff}


def test_an_early_surrender_is_not_insured():
    rules = Rules.parse("1D ES")
    strategy = counted(rules, insurance=-10)
    assert play_cards(rules, strategy, parse_cards("T A 6 T")) == ({0: -0.5}, 4)


def test_a_stand_index_does_not_override_a_better_surrender():
    rules = Rules(decks=1, surrender="late")
    strategy = counted(rules, STAND_FROM_ZERO._replace(index=-5))
    assert play_cards(rules, strategy, parse_cards("10 10 6 10")) == ({0: -0.5}, 4)
    assert play_cards(rules, strategy, parse_cards("10 10 2 10 4 5")) == ({0: -1}, 5)


def test_discards_that_are_shuffled_in_leave_the_count():
    # The shoe ends with 5,5 v 10 and a hole card. Whatever is drawn then, the table's cards put the
    # count from 0 to 2, and only there does this strategy stand as the plain one does.
    rules, last = Rules(decks=1, double="none", split_hands=1), parse_cards("5 10 5 2")
    discards = np.repeat(range(10), rules.counts - np.bincount(last, minlength=10))
    wild = [(0, "S", "H"), (3, "H", "S")]
    rows = [f"hard {points}" for points in range(12, 21)]
    indices = tuple(Index(row, "10", *change) for row in rows for change in wild)
    strategy = CountedChart(HI_LO, Chart.stand_at(12), indices)
    plain = CountedChart(HI_LO, Chart.stand_at(12))
    cards = [*discards, *last]
    assert play_cards(rules, strategy, cards, dealt=48) == play_cards(rules, plain, cards, dealt=48)


@pytest.mark.parametrize(
    ("rules", "tags", "cause"),
    [
        (Rules(decks="inf"), "Hi-Lo", "cannot be counted"),
        (Rules(decks=17), "Hi-Lo", "at most 832 cards"),
        (Rules(decks=8), [0] + [1] * 9, "nearer to balanced"),
    ],
)
def test_a_shoe_past_the_limits_is_refused(rules, tags, cause):
    with pytest.raises(InputError, match=cause):
        scale_of(rules, CountingSystem(tags))
