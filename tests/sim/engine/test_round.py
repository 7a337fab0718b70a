"""Stacked shoes through the real kernel. Cards are in the order of the deal."""

import pytest

from bjlab.tables import Chart, Rules
from bjlab.tables.game.cards import ACE, Total
from bjlab.tables.strategy.cells import UPCARDS
from support.stacked import play_stacked


def chart(**rows):
    """Stand at 17, but for the given rows, as in `chart(hard_11="Dh")`."""
    changes = {(row.replace("_", " "), up): play for row, play in rows.items() for up in UPCARDS}
    return Chart.stand_at(17).replace(changes)


PLAIN = chart()
DOUBLE = chart(hard_9="Dh", hard_11="Dh", soft_18="Ds")
SPLIT = chart(pair_8="P", pair_10="P", pair_A="P", hard_11="Dh", soft_12="H")
GIVE_UP = chart(hard_16="Rh", pair_8="P")
RESCUE = chart(hard_11="Dh", pair_8="P", doubled_hard_15="Rs")
FREE_ROWS = chart(pair_8="P", free_hard_12="Dh", free_hard_17="H", doubled_hard_15="Rs")
BY_LENGTH = chart(**{"4-card hard 17": "H", "6-card hard 17": "H"})
TO_21 = Chart.stand_at(21)

# What it shows: rules, chart, cards (all of which are used), payoff
ROUNDS = {
    "the higher total wins": ("", PLAIN, "T 9 T 9", 1),
    "equal totals push": ("", PLAIN, "T 9 8 9", 0),
    "a bust loses, and the dealer does not draw": ("", PLAIN, "T 6 6 T  T", -1),
    "the dealer's bust wins": ("", PLAIN, "T 6 7 T  T", 1),
    "a 21 always stands": ("", Chart.stand_at(21), "T 9 5 9  6", 1),
    "the dealer's soft 16 can turn hard": ("", PLAIN, "T A 8 5  T 2", 0),
    "the dealer stands on soft 17": ("S17", PLAIN, "T 6 8 A", 1),
    "the dealer hits soft 17": ("H17", PLAIN, "T 6 8 A  4", -1),
    "the dealer stands on hard 17 with an ace": ("H17", PLAIN, "T 6 8 T  A", 1),
    "a natural pays 3:2, and the dealer does not draw": ("", PLAIN, "A 6 K T", 1.5),
    "a natural pays any ratio": ("6:5", PLAIN, "K 6 A T", 1.2),
    "two naturals push": ("", PLAIN, "A A K K", 0),
    "two naturals push with no peek": ("ENHC", PLAIN, "A K K A", 0),
    "a peeked natural stops the round": ("", DOUBLE, "6 T 5 A", -1),
    "a natural beats a drawn 21 with no peek": ("ENHC", PLAIN, "T T 5  6 A", -1),
    "with no peek, the second card follows a bust": ("ENHC", PLAIN, "T 6 6  T 5", -1),
    "without naturals a two-card 21 is ordinary": ("classroom", PLAIN, "A 6 K  T 5", 0),
    "without naturals the dealer's 21 is ordinary": ("classroom", PLAIN, "T A 5  6 K", 0),
    "a double takes one card and wins two": ("", DOUBLE, "6 6 5 T  2 T", 2),
    "a double loses two": ("", DOUBLE, "6 T 5 T  2", -2),
    "a doubled hand loses 2 to a natural with no peek": ("ENHC", DOUBLE, "6 T 5  T A", -2),
    "a doubled bust loses two": ("", chart(hard_12="Dh"), "T 6 2 T  T", -2),
    "three cards cannot double": ("", DOUBLE, "2 T 4 7  5 2 5", 1),
    "Ds stands on three cards": ("", DOUBLE, "A T 2 7  5", 1),
    "9 doubles under D9": ("D9", DOUBLE, "5 T 4 7  T", 2),
    "9 hits under D10": ("D10", DOUBLE, "5 T 4 7  T", 1),
    "a soft total is outside the ranges": ("D9", DOUBLE, "A T 7 7", 1),
    "nothing doubles under ND": ("ND", DOUBLE, "6 T 5 7  T", 1),
    "split hands are finished in turn, against one dealer": ("", SPLIT, "8 T 8 8  2 T  9", 0),
    "a split hand doubles": ("DAS", SPLIT, "8 T 8 7  3 9  T", 3),
    "a split hand may not double": ("NDAS", SPLIT, "8 T 8 7  3 9  T", 2),
    "pairs are resplit to the limit": ("SP4", SPLIT, "8 T 8 7  8 8 T T T T", 4),
    "eight hands": ("SP8 6D", SPLIT, "8 T 8 7  888888 TTTTTTTT", 8),
    "a pair at the limit plays its total": ("SP2", SPLIT, "8 T 8 7  8 4  T", 2),
    "tens at the limit play their total": ("SP2", SPLIT, "K T Q 7  J  T", 2),
    "hittable aces at the limit play their total": ("SP2 RSA HSA", SPLIT, "A T A 7  A 8  9", 2),
    "a pair that may not split plays its total": ("SP1", SPLIT, "8 T 8 7  4", 1),
    "a pair uses its own row even so": ("SP1", chart(pair_8="S"), "8 T 8 7", -1),
    "a split ace and a ten wins 1": ("", SPLIT, "A T A 9  K  K", 2),
    "a split ten and an ace pushes a drawn 21": ("", SPLIT, "K 6 K T  A  A  5", 0),
    "split aces get one card each": ("", SPLIT, "A T A 7  2  A", -2),
    "aces are resplit under RSA": ("RSA", SPLIT, "A T A 7  A 9 9 2", 1),
    "split aces draw under HSA": ("HSA", SPLIT, "A T A 7  2 7  9", 2),
    "the dealer does not draw to split hands that all bust": ("", SPLIT, "8 6 8 T  7 T  7 T", -2),
    "splits and doubles all fall to a natural with no peek": ("ENHC", SPLIT, "8 A 8  3 T T K", -3),
    "a surrender loses half, and the dealer does not draw": ("LS", GIVE_UP, "T 6 6 T", -0.5),
    "no surrender falls back": ("NS", GIVE_UP, "T T 6 7  5", 1),
    "three cards cannot surrender": ("LS", GIVE_UP, "T T 2 7  4 5", 1),
    "a split hand cannot surrender": ("LS SP2", GIVE_UP, "8 T 8 7  8 5  T", 2),
    "late surrender loses all to a natural": ("LS", GIVE_UP, "T A 6 K", -1),
    "late surrender loses all to a natural with no peek": ("LS ENHC", GIVE_UP, "T A 6 K", -1),
    "early surrender keeps half": ("ES", GIVE_UP, "T A 6 K", -0.5),
    "early-ten keeps half against a ten": ("ES10", GIVE_UP, "T K 6 A", -0.5),
    "early-ten is not offered against an ace": ("ES10", GIVE_UP, "T A 6 7  5", 1),
    "an infinite shoe has any number of aces": ("INF", PLAIN, "A 7 A T  A A A A A", 0),
    # Charlies
    "a Charlie wins, and the dealer does not draw": ("CH5", PLAIN, "2 6 3 T  2 3 2", 1),
    "a bust is no Charlie": ("CH4", PLAIN, "2 T 3 T  T T", -1),
    "a Charlie made by doubling wins two": ("CH4 DAN", DOUBLE, "2 T 3 T  6 2", 2),
    "a split hand makes a Charlie": ("CH4", SPLIT, "8 T 8 T  2 2 2  T", 0),
    "a Charlie beats a natural that nobody peeked at": ("CH4 PEEKA", PLAIN, "2 T 3 A  2 3", 1),
    "a peek comes before a Charlie": ("CH4 PEEKA", PLAIN, "2 A 3 T", -1),
    "a natural under a ten then takes a double": ("PEEKA", DOUBLE, "6 T 5 A  T", -2),
    "a hand follows the row of its length": ("CH5", BY_LENGTH, "2 T 3 T  2 T 2", 1),
    "a game without such rows ignores them": ("", BY_LENGTH, "2 T 3 T  2 T", -1),
    "the 6-card row covers longer hands": ("DAN 6D", BY_LENGTH, "2 T 2 T  2 2 2 2 5 4", 1),
    # A dealer's 22, and free bets
    "a 22 pushes": ("P22", PLAIN, "T 6 T 6  T", 0),
    "a 23 is still a bust": ("P22", PLAIN, "T 6 T 7  T", 1),
    "a natural is paid before the dealer can make 22": ("P22", PLAIN, "A 6 T 6", 1.5),
    "a bust still loses to a 22": ("P22", SPLIT, "8 6 8 6  7 T  T  T", -1),
    "a 22 pushes a free double": ("P22 FREE", DOUBLE, "6 6 5 6  T T", 0),
    "a free double wins two": ("FREE", DOUBLE, "6 T 5 7  T", 2),
    "a free double loses one": ("FREE", DOUBLE, "6 T 5 7  2", -1),
    "a soft double is paid for": ("FREE", DOUBLE, "A T 7 T  A", -2),
    "a double on three cards is paid for": ("FREE DAN", DOUBLE, "2 T 3 T  6 2", -2),
    "the added hand loses nothing": ("FREE", SPLIT, "8 T 8 T  T T", -1),
    "the added hand wins a bet": ("FREE", SPLIT, "8 T 8 7  T T", 2),
    "split tens are paid for": ("FREE", SPLIT, "T T T T  9 9", -2),
    "a free double on a free hand loses nothing": ("FREE", SPLIT, "8 T 8 T  T  3 2", -1),
    "a paid double on a free hand loses one": ("FREE", FREE_ROWS, "8 T 8 T  T  4 2", -2),
    "a paid double on a free hand wins two": ("FREE", FREE_ROWS, "8 T 8 7  T  4 8", 3),
    "only the free hand follows the free rows": ("FREE", FREE_ROWS, "8 T 8 T  9  9 4", 0),
    # Spanish 21
    "a rescue loses one, and the dealer does not draw": ("DDR", RESCUE, "6 6 5 T  4", -1),
    "a rescue is settled before a natural": ("DDR ENHC", RESCUE, "6 T 5  4 A", -1),
    "a rescued free hand loses nothing": ("DDR FREE", FREE_ROWS, "8 T 8 7  T  4 3", 1),
    "a free double is never rescued": ("DDR FREE", RESCUE, "6 6 5 T  4 T", 2),
    "no rescue without the rule": ("", RESCUE, "6 6 5 T  4 T", 2),
    "a 21 wins at once": ("W21", PLAIN, "T 6 5 5  6", 1),
    "a natural beats a natural": ("W21", PLAIN, "A A K K", 1.5),
    "a five-card 21 pays 3:2": ("BONUS", PLAIN, "2 T 3 T  4 2 T", 1.5),
    "a six-card 21 pays 2:1": ("BONUS", PLAIN, "2 T 3 T  4 2 2 8", 2),
    "a longer 21 pays 3:1": ("BONUS", TO_21, "2 T 3 T  2 2 2 3 3 4", 3),
    "a five-card 21 that was doubled has no bonus": ("BONUS DAN", DOUBLE, "2 T 3 T  2 4 T", 2),
    "a five-card 21 that pushes has no bonus": ("BONUS", PLAIN, "2 T 3 5  4 2 T  6", 0),
    "6,7,8 pays its mean over suits": ("BONUS", PLAIN, "6 T 7 T  8", (60 * 1.5 + 3 * 2 + 3) / 64),
    "two decks have no suited 7,7,7": ("BONUS", PLAIN, "7 T 7 T  7", 1.5),
    "a split hand has the bonus": ("BONUS", SPLIT, "8 T 8 T  2 2 2 7  T", 0.5),
    # With no hole card, one split hand doubles and busts, and the other doubles and stands.
    **{
        f"a natural under {rule} takes {lost}": (
            rule,
            chart(pair_8="P", hard_11="Dh", hard_12="Dh"),
            "8 A 8  4 T  3 T  K",
            -lost,
        )
        for rule, lost in {"ENHC": 4, "OBO": 1, "OBBO": 3}.items()
    },
    "OBO gives back a later hand that bust": ("OBO", SPLIT, "8 A 8  3 T  7 T  K", -1),
    "OBBO keeps a later hand that bust": ("OBBO", SPLIT, "8 A 8  3 T  7 T  K", -2),
    "OBO spares nothing without a natural": ("OBO", SPLIT, "8 A 8  3 2  7 T  9", -3),
}


@pytest.mark.parametrize("name", ROUNDS)
def test_round(name):
    rules, strategy, cards, payoff = ROUNDS[name]
    played = play_stacked(Rules.parse(rules), strategy, cards)
    assert played[:2] == (pytest.approx(payoff), len(cards.replace(" ", "")))


def test_soft_21_plus_an_ace_is_hard_12():
    assert Total(21, soft=True).plus(ACE) == Total(12, soft=False)
    # A 21 stands, so in a round it must leave the ace. A doubled hard 11 does take one, as 1.
    assert play_stacked(Rules(), Chart.stand_at(21), "A T 9 T  A  A")[:2] == (1, 5)
    assert play_stacked(Rules(), DOUBLE, "6 6 5 T  A  T")[:2] == (2, 6)


@pytest.mark.parametrize(
    ("strategy", "cards", "events"),
    [
        (PLAIN, "A 6 K T", {"natural"}),
        (PLAIN, "A A K K", {"natural"}),
        (PLAIN, "T 6 6 T  T", {"bust"}),
        (DOUBLE, "6 T 5 A", set()),
        (SPLIT, "8 T 8 7  3 9  7 T", {"split", "double", "bust"}),
    ],
)
def test_events(strategy, cards, events):
    assert play_stacked(Rules(), strategy, cards).events == events


def test_when_the_cards_run_out_the_discards_finish_the_round():
    # All the discards are tens. The cards on the table, which would bust nobody, stay out.
    rules = Rules(shoe=(0, 3, 1, 0, 0, 0, 0, 0, 0, 6), split_hands=1)
    for seed in range(20):
        played = play_stacked(rules, PLAIN, "TTTTTT 2 2 2 3", dealt=6, seed=seed)
        assert played == (-1, 6, {"bust"})


def test_the_discards_are_shuffled():
    rules = Rules(shoe=(0, 0, 0, 0, 3, 1, 1, 0, 0, 5), split_hands=1)
    payoffs = [
        play_stacked(rules, PLAIN, "555TTT T T 6 7", dealt=6, seed=s).payoff for s in range(400)
    ]
    assert sum(payoffs) == pytest.approx(0, abs=4 * 400**0.5)  # A 5 wins and a ten busts.
    assert set(payoffs) == {-1, 1}
