"""Hands that are doubled, free or split, against card-by-card enumeration."""

import pytest

from bjlab.solver import advise, solve
from bjlab.tables import Chart, InputError, Rules
from bjlab.tables.game.cards import parse_cards
from support.brute_force import Box, BruteForce, mean
from support.dealer import dealer_ends


def chances_of_standing(rules, cards, upcard, total):
    ends = dealer_ends(rules, *parse_cards(upcard), held=parse_cards(cards))
    win = ends["bust"] + sum(ends[str(points)] for points in range(17, total))
    push = ends[str(total)] + ends["22"]
    return {"win": win, "push": push, "lose": 1 - win - push}


def test_a_doubled_hand_stands_for_two_bets_or_is_rescued_for_one():
    rules = Rules.parse("spanish-21")
    advice, chances = (
        advise("6,5,4", "9", rules, doubled=True),
        chances_of_standing(rules, "654", "9", 15),
    )
    stand = 2 * (chances["win"] - chances["lose"])
    assert advice.values == pytest.approx({"stand": stand, "surrender": -1})


def test_a_free_double_wins_two_and_loses_one():
    rules = Rules.parse("free-bet")
    chances = chances_of_standing(rules, "657", "9", 18)
    assert advise("6,5,7", "9", rules, doubled=True).values == pytest.approx(
        {"stand": 2 * chances["win"] - chances["lose"]}
    )


@pytest.mark.parametrize("cards", ["8,10", "10,8"])
def test_a_free_hand_is_worth_its_chance_to_win(cards):
    rules = Rules.parse("free-bet")
    advice, chances = (
        advise(cards, "9", rules, free=True),
        chances_of_standing(rules, f"{cards},8", "9", 18),
    )
    assert advice.values["stand"] == pytest.approx(chances["win"])
    assert advice.chances["stand"] == pytest.approx(chances)


def test_a_split_hand_has_its_own_choices_and_no_natural():
    rules = Rules.parse("NDAS LS")
    assert advise("8,3", "A", rules, split=True).values.keys() == {"stand", "hit"}
    assert advise("8,3", "A", rules, split=True).insurance is None
    assert advise("A,5", "6", rules, split=True).values.keys() == {"stand"}
    twenty_one = advise("A,K", "6", rules, split=True)
    assert twenty_one.total == "soft 21"
    assert twenty_one.values["stand"] < 1


def test_a_split_hand_comes_after_the_peek_even_with_early_surrender():
    assert advise("8,7", "10", Rules.parse("ES"), split=True).values == pytest.approx(
        advise("8,7", "10", seen="8").values
    )


@pytest.mark.parametrize("upcard", [9, 10])
@pytest.mark.parametrize("free", [False, True])
def test_a_resplit_keeps_the_hands_own_stakes(free, upcard):
    """In this shoe the best play depends on no more than the chart knows."""
    rules = Rules(shoe=(2, 0, 0, 0, 0, 0, 0, 0, 8, 10), free_bets=True, double="none")
    force = BruteForce(rules, Chart(solve(rules, method="exact").play))
    shoe = tuple(n - (9, 9, 9, upcard).count(pips) for pips, n in enumerate(rules.shoe, 1))
    box = Box((9, 9), ("house" if free else "own",))

    def given(hole, rest):
        return (
            0
            if force.is_natural((upcard, hole))
            else force.go_on(rest, (upcard, hole), box, 0, 2, ())
        )

    passed = mean(shoe, lambda hole, rest: not force.is_natural((upcard, hole)))
    values = advise("9,9", upcard, rules, split=True, free=free).values
    assert values["split"] == pytest.approx(float(mean(shoe, given) / passed), abs=1e-12)


def test_twelve_aces_are_valued_though_eleven_would_stand():
    rules = Rules(decks=6)
    chances = chances_of_standing(rules, "A" * 12, "6", 12)
    assert advise("A" * 12, "6", rules).values["stand"] == pytest.approx(2 * chances["win"] - 1)


@pytest.mark.parametrize(
    ("rules", "cards", "position", "cause"),
    [
        ("", "8,3", {"free": True}, "without free bets"),
        ("FREE", "K,Q", {"free": True}, "tens are not split for free"),
        ("SP1", "8,3", {"split": True}, "no splitting"),
        ("", "A,2,3", {"split": True}, "a split ace gets one card"),
        ("", "6,5", {"doubled": True}, "three cards or more"),
        ("", "2,4,5,6", {"doubled": True}, "do not let 2,4,5 double"),
        ("NDAS", "6,5,4", {"doubled": True, "split": True}, "after a split"),
        ("CH4", "2,2,3,3,4", {}, "wins at 4 cards"),
        ("6D HSA", "A" * 12, {"split": True}, "never lead to"),
        ("", "8,3", {"split": "no"}, "split must be"),
    ],
)
def test_a_position_that_the_rules_never_reach_is_refused(rules, cards, position, cause):
    with pytest.raises(InputError, match=cause):
        advise(cards, "6", Rules.parse(rules), **position)


def test_a_hand_may_have_doubled_twice():
    twice = advise("2,3,4,2", "6", "6D DBL3 DDR", doubled=2)
    once = advise("2,3,4,2", "6", "6D DBL2 DDR DAN", doubled=True)
    assert twice.values["surrender"] == -2
    assert twice.values == pytest.approx({action: 2 * ev for action, ev in once.values.items()})
    with pytest.raises(InputError, match="2,3,4 double: type last"):
        advise("2,3,4,2", "6", "6D DBL3", doubled=True)


def test_insurance_is_valued_only_where_it_is_offered():
    for hand in ("10,6", "hard 16"):
        assert advise(hand, "A", "6D").insurance < 0
        assert advise(hand, "A", "6D NO-INS").insurance is None
