import pytest

from bjlab.tables import Rules
from bjlab.tables.game.rules import rules_in_words
from bjlab.tables.write.charts.captions import notes, title_of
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
    (note,) = notes([Block("doubled", [])], Rules.parse(game))
    assert ("rescue" in note, "double again" in note) == ("DDR" in game, "DBL2" in game)
