import pytest

from bjlab.solver import solve
from bjlab.tables import Rules
from bjlab.tables.game.rules import rules_in_words
from bjlab.tables.results.exceptions import HandException, exceptions_to_json
from bjlab.tables.write.charts.captions import (
    SOFT_ROWS,
    advise_on_exceptions,
    advise_on_insurance,
    row_notes,
    title_of,
)
from bjlab.tables.write.charts.compact import Block


def test_a_game_has_its_name_only_with_the_rules_that_make_it():
    assert title_of(Rules.parse("spanish-21")) == "Spanish 21 strategy"
    assert title_of(Rules.parse("spanish-21 8D H17 DBL3")) == "Spanish 21 strategy"
    assert title_of(Rules.parse("vegas-strip H17")) == "Blackjack strategy"
    assert title_of(Rules.parse("spanish-21 NO-BONUS")) == "Blackjack strategy"


def test_games_that_differ_in_their_peek_are_worded_differently():
    games = ["", "PEEKA", "PEEKA TAKES-OB", "ENHC", "OBO", "OBBO"]
    assert len({tuple(rules_in_words(Rules.parse(game))) for game in games}) == len(games)


@pytest.mark.parametrize("game", ["ND SP1 FREE DAN DDR", "ND SP1 TAKES-OB"])
def test_a_rule_that_never_applies_is_left_out(game):
    assert rules_in_words(Rules.parse(game)) == rules_in_words(Rules.parse("ND SP1"))


@pytest.mark.parametrize("game", ["DDR", "DBL2", "DDR DBL2"])
def test_the_note_on_doubled_rows_explains_each_choice_that_they_have(game):
    soft, note = row_notes([Block("doubled", [])], Rules.parse(game))
    assert soft == SOFT_ROWS
    assert ("rescue" in note, "double again" in note) == ("DDR" in game, "DBL2" in game)


@pytest.mark.parametrize(
    ("game", "advice"),
    [
        ("2D", ["Never take insurance."]),
        ("spanish-21", ["Never take insurance."]),
        ("NO-INS", []),
        ("classroom", []),
        (
            "HOLE A-9,T",
            ["Against A with T in the hole, always take insurance. Otherwise, never take it."],
        ),
    ],
)
def test_every_game_that_offers_insurance_has_advice_on_it(game, advice):
    assert advise_on_insurance(Rules.parse(game)) == advice


def test_a_shoe_in_which_insurance_always_pays_has_no_otherwise():
    rich_in_tens = Rules(shoe=(4, 4, 4, 4, 4, 4, 4, 4, 4, 40))
    assert advise_on_insurance(rich_in_tens) == ["Against an ace, always take insurance."]


def test_a_game_without_exceptions_says_to_play_by_the_total():
    assert advise_on_exceptions(solve("6D H17 LS", method="exact")) == [
        "Play by your total: the exact cards hardly matter in this game."
    ]


def test_a_long_list_keeps_the_ten_that_gain_most_and_counts_the_rest(exact_table):
    exceptions = [
        HandException("hard 12", "4", f"10,{place}", "", "hit", "stand", gain=1 / place)
        for place in range(1, 14)
    ]
    table = exact_table.assign(exceptions=exceptions_to_json(exceptions))
    advice = advise_on_exceptions(table)[-1]
    assert advice.endswith("hit 10,10 against 4; and 3 more of less worth, not listed.")


def test_a_table_stored_without_exceptions_does_not_claim_to_have_none(exact_table):
    newer = [name for name in exact_table if name == "exceptions" or "three_card" in name]
    (advice,) = advise_on_exceptions(exact_table.drop_vars(newer))
    assert "solve this table again" in advice
