import dataclasses

import numpy as np
import pytest
from hypothesis import given, settings

from bjlab.solver import advise, solve
from bjlab.tables import InputError, Rules
from support import reference
from support.games import SEEDS, random_rules
from support.slow import slow


@pytest.mark.parametrize("game", ["default", "enhc-ls", "8d-early", "infinite", "classroom"])
def test_values_match_the_reference(game):
    for row in [row for row in reference.rows("hands") if row["game"] == game][::53]:
        expected = {name: float(row[name]) for name in list(row)[3:] if row[name]}
        advice = advise(row["cards"], row["upcard"], reference.GAMES[game])
        if "split" in expected:  # That of composition play, which the best play may beat
            assert advice.values["split"] >= expected["split"] - 1e-11
            expected["split"] = advice.values["split"]
        assert advice.values == pytest.approx(expected, abs=1e-11)
        assert advice.best == max(expected, key=expected.get)


@settings(max_examples=20)
@given(SEEDS)
def test_chances_add_up_to_the_values(seed):
    # With these a hand may win more than it could lose, or have no choice.
    rules = random_rules(seed, decks=2, bonuses=False, double_any_cards=False, charlie=None)
    cards = ("10,6", "A,7", "2,3,4", "A,2,A,3")[seed % 4]
    advice = advise(cards, ("A", "10", "6")[seed % 3], rules)
    for action in ("stand", "hit"):
        chances = advice.chances[action]
        assert chances["win"] - chances["lose"] == pytest.approx(advice.values[action], abs=1e-12)
        assert min(chances.values()) >= 0


def test_a_double_is_worth_twice_its_chances():
    advice = advise("6,5", "10")
    chances = advice.chances["double"]
    assert 2 * (chances["win"] - chances["lose"]) == pytest.approx(advice.values["double"])


def test_the_chance_to_bust_counts_the_cards_left():
    assert advise("10,6", "7", Rules(decks=1)).bust == pytest.approx((32 - 3) / 49)
    assert advise("A,6", "7").bust == 0
    # The peek tells that the hole card is no ace, so the three aces left are among the other 48.
    hole_is_small = 16 / 45
    busts = (29 - (1 - hole_is_small)) / 48
    assert advise("10,6", "10", Rules(decks=1)).bust == pytest.approx(busts)


def test_insurance_is_offered_against_an_ace_alone():
    assert advise("9,7", "A", Rules(decks=1)).insurance == pytest.approx(3 * 16 / 49 - 1)
    assert advise("9,7", "A", Rules(decks=1), seen="2,3,4").insurance == pytest.approx(
        3 * 16 / 46 - 1
    )
    assert advise("9,7", "10").insurance is None
    assert advise("9,7", "A", Rules(naturals=False)).insurance is None


def test_a_natural_is_paid_unless_the_dealer_may_have_one():
    assert advise("A,K", "A").values == {"stand": 1.5}
    assert advise("A,K", "A", Rules(peek=False)).values == {"stand": pytest.approx(1.5 * 70 / 101)}


def test_seen_cards_leave_the_shoe():
    smaller = Rules(shoe=(8, 8, 8, 8, 6, 8, 8, 8, 8, 31))
    assert advise("8,8", "10", seen="5,5,K") == advise("8,8", "10", smaller)


def test_a_long_sixteen_stands_where_a_short_one_hits():
    assert [advise(cards, "10").best for cards in ("10,6", "7,5,4")] == ["hit", "stand"]
    assert set(advise("7,5,4", "10").values) == {"stand", "hit"}
    assert set(advise("7,7,7", "10").values) == {"stand"}


def test_every_figure_is_a_plain_number():
    advice = dataclasses.asdict(advise("8,8", "A"))
    assert not any(
        isinstance(x, np.generic) for x in (*advice.values(), *advice["values"].values())
    )


@pytest.mark.parametrize(
    ("cards", "upcard", "seen", "cause"),
    [
        ("K,Q,5", "2", "", "bust"),
        ("A,A,A,A", "A", "", "5 aces"),
        ("5,5", "2", "5,5,5", "5 5s"),
        ("K", "2", "", "two or more"),
        ("10,6", "2,3", "", "one card"),
        ("10,X", "2", "", "not a card"),
        ("2,3", "4", "T" * 16 + "99998888777766665555", "too short"),
    ],
)
def test_impossible_hands_are_refused(cards, upcard, seen, cause):
    with pytest.raises(InputError, match=cause):
        advise(cards, upcard, Rules(decks=1), seen=seen)


def test_cards_may_be_arrays_and_rules_shorthand():
    given = advise(np.array([1, 7]), np.int64(9), "1D H17", seen=np.array(["K", "5"]))
    assert given == advise("A7", "9", Rules(decks=1, soft17="hit"), seen="K5")


@pytest.mark.parametrize(
    ("rules", "typed", "row", "upcard", "position"),
    [
        ("2D", 16, "hard 16", "10", {}),
        ("2D", "11", "hard 11", "A", {}),
        ("1D ES", "Soft  18", "soft 18", "A", {}),
        ("6D ENHC", "pair a", "pair A", "A", {}),
        ("spanish-21", "15", "doubled hard 15", "10", {"doubled": True}),
        ("spanish-21", "4-card hard 16", "4-card hard 16", "A", {}),
        ("free-bet", "soft 18", "free soft 18", "6", {"free": True}),
    ],
)
def test_a_total_gives_its_cell(rules, typed, row, upcard, position):
    cell = solve(rules, method="exact").ev.sel(hand=row, upcard=upcard).to_series().dropna()
    advice = advise(typed, upcard, rules, **position)
    assert (advice.cards, advice.best, advice.is_cell) == (row, cell.idxmax(), True)
    assert advice.values == pytest.approx(cell.to_dict(), abs=1e-13)
    assert sum(advice.chances["stand"].values()) == pytest.approx(1)


def test_a_cell_of_one_hand_has_that_hands_chances():
    cell, hand = (advise(cards, "A", seen="5,5,K") for cards in ("19", "10,9"))
    assert (cell.bust, cell.insurance) == pytest.approx((hand.bust, hand.insurance))
    assert cell.chances["stand"] == pytest.approx(hand.chances["stand"])
    assert cell.peeked and not advise("22", "A").is_cell


@pytest.mark.parametrize(
    ("typed", "options", "cause"),
    [
        ("21", {}, "no row 'hard 21'"),
        ("soft 9", {}, "no row"),
        ("16", {"doubled": True}, "no row 'doubled hard 16'"),
        ("16", {"split": True}, "give the cards"),
        ("pair 5", {"seen": "5" * 8}, "never deals"),
    ],
)
def test_a_total_with_no_cell_is_refused(typed, options, cause):
    with pytest.raises(InputError, match=cause):
        advise(typed, "10", **options)


@pytest.mark.parametrize("step", [13, slow(1)])
def test_splits_have_the_best_play_after_them(step):
    for row in reference.rows("best-splits")[::step]:
        advice = advise([row["pair"]] * 2, row["upcard"], reference.GAMES[row["game"]])
        assert advice.values["split"] == pytest.approx(float(row["split"]), abs=1e-11), row


def test_tens_are_split_once_and_twos_play_as_if_one_were_gone():
    assert advise("10,10", "6", "1D").values["split"] == pytest.approx(0.525105, abs=1e-6)
    assert advise("2,2", "6", "1D").values["split"] == pytest.approx(0.305372, abs=1e-6)


@pytest.mark.parametrize(("rules", "pair", "upcard"), [("1D D9 SP2", 2, 6), ("1D SPAN", 6, 7)])
def test_no_chart_splits_better(rules, pair, upcard):
    by_chart = advise(f"pair {pair}", upcard, rules).values["split"]
    assert advise([pair, pair], upcard, rules).values["split"] >= by_chart - 1e-14


@pytest.mark.parametrize("cards", ["8,3", "8,2,6", "2,10"])
def test_a_split_hand_knows_that_the_pairs_other_card_is_out(cards):
    split = advise(cards, "6", "1D", split=True)
    unsplit = advise(cards, "6", "1D", seen=cards[0])
    assert split.values == pytest.approx(unsplit.values, abs=1e-13)
    assert split.bust == pytest.approx(unsplit.bust)
    assert split.chances["hit"] == pytest.approx(unsplit.chances["hit"])


def test_the_pairs_other_card_must_be_in_the_shoe():
    with pytest.raises(InputError, match="5 8s"):
        advise("8,3", "8", "1D", split=True, seen="8,8")


def test_a_charlie_is_named_and_a_finished_hand_has_no_next_card(bjlab):
    charlie, short = (bjlab(f"hand {cards} 10 --charlie 5").out for cards in ("22334", "2334"))
    assert "(hard 14, a Charlie)" in charlie and "Next card" not in charlie
    assert "2,3,3,4 (hard 12) against" in short and "Next card" in short
    assert "Next card" not in bjlab("hand A,K 10").out
