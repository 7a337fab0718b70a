"""`bjlab rules`, and how every command takes the rules."""

from string import digits

import pytest

from bjlab.solver import solve
from bjlab.tables import Rules, save
from bjlab.tables.game.shorthand import NAMED_GAMES, WORDS

ASSUMED = "Two decks were assumed"


def test_rules_lists_every_game_and_every_word(bjlab):
    printed, listed = bjlab("rules").out.split(), bjlab("rules --json").json
    assert listed["games"] == NAMED_GAMES
    stems = {word.rstrip(digits) for word in listed["meanings"]}  # SP4 stands for SP1 to SP8.
    assert {word.rstrip(digits) for word in WORDS} | {"SHOE", "HOLE"} == stems
    assert {"6D", "3:2", "SP4", "SPL3", "CH6", "D9", "D10", "ES10"} <= listed["meanings"].keys()
    assert {*NAMED_GAMES, *listed["meanings"]} <= set(printed)


def test_rules_spells_out_one_game(bjlab):
    game = bjlab("rules Spanish-21 h17 --json").json
    assert Rules(**game["rules"]) == Rules.parse(game["shorthand"]) == Rules.parse("spanish-21 H17")
    assert "Dealer hits soft 17" in game["words"]
    out = bjlab("rules", "spanish-21 H17").out
    assert [phrase for phrase in game["words"] if phrase not in out] == []


@pytest.mark.parametrize("text", ["Spanish 21 H17", "h17;spanish  21", "spanish-21,H17"])
def test_a_game_is_named_as_people_write_it(bjlab, text):
    assert bjlab("rules --json", text).json["shorthand"] == str(Rules.parse("spanish-21 H17"))


def test_a_shoes_counts_are_in_its_words_on_screen_and_under_its_rules_in_json(bjlab):
    shoe = "SHOE 9,9,9,9,9,9,9,9,9,10"
    assert "A shoe of 91 cards: 9,9,9,9,9,9,9,9,9,10" in bjlab("rules", shoe).out
    assert bjlab("rules --json", shoe).json["words"][0] == "A shoe of 91 cards"


def test_a_felts_words_give_the_game_and_it_is_shown_in_words(bjlab):
    felt = "Blackjack pays 6 to 5, dealer must hit soft 17"
    assert bjlab("edge --json --rules", felt).json == bjlab("edge --json --rules", "H17 6:5").json
    result = bjlab("edge --rules", felt)
    assert "2 decks, dealer hits soft 17, blackjack pays 6:5" in result.out
    assert "DOA" not in result.out
    assert result.err.count(ASSUMED) == 1


def test_a_phrase_that_is_not_understood_is_refused(bjlab):
    assert bjlab("edge --rules", "6 decks, no splitting tens").refused("'no splitting tens'")


@pytest.mark.parametrize(
    ("line", "is_noted"),
    [
        ("rules H17", True),
        ("hand T,6 10 --soft17 hit", True),
        ("sweep --vary das=yes,no --rules SP1", True),
        ("hand T,6 10", False),
        ("rules 2D H17", False),
        ("rules european H17", False),
        ("hand T,6 10 --rules H17 --decks 2", False),
        ("hand T,6 10 --rules H17 --shoe 9,9,9,9,9,9,9,9,9,9", False),
        ("sweep --vary decks=1,2 --rules SP1", False),
    ],
)
def test_assumed_decks_are_noted_only_if_nothing_gives_them(bjlab, line, is_noted):
    result = bjlab(line)
    assert result.code == 0
    assert (ASSUMED in result.err) == is_noted


def test_a_stored_table_gives_its_decks_even_for_the_default_game(bjlab):
    save(solve(method="exact"), "table.nc")
    result = bjlab("edge --strategy table.nc --rules H17")
    assert result.code == 0
    assert ASSUMED not in result.err
