import pytest

from bjlab.scripts.commands.hand import split_at_upcard


def test_hand_takes_cards_in_one_word_or_several(bjlab):
    results = [
        bjlab(line, *words).json
        for line, words in [("hand --json", ["10♠ 6♥", "K"]), ("hand T 6 v 10 --json", [])]
    ]
    assert results[0] == results[1]
    assert results[0]["best"] == "hit"
    assert results[0]["values"]["hit"] == pytest.approx(-0.523991923022, abs=1e-11)
    assert "take it" in bjlab("hand 5,6 A --decks 1 --seen 2,2,3,3").out


@pytest.mark.parametrize(
    ("words", "parts"),
    [
        (["16", "v", "10"], ("16", "10")),
        (["16v10"], ("16", "10")),
        (["A,7 VS. A"], ("A,7", "A")),
        (["8", "8", "against", "A"], ("8 8", "A")),
        (["doubled", "hard", "15", "9"], ("doubled hard 15", "9")),
        (["soft", "18", "hard", "12"], ("soft 18", "hard 12")),
        (["hard 16", "10", "with", "2-6"], ("hard 16", "10 with 2-6")),
    ],
)
def test_words_are_divided_into_a_hand_and_an_upcard(words, parts):
    assert split_at_upcard(words) == parts


@pytest.mark.parametrize("line", ["hand", "hand 10,6", "hand soft 18", "cell", "cell hard 16"])
def test_a_missing_upcard_is_asked_for(bjlab, line):
    assert bjlab(line).refused("and then the upcard")


def test_cell_takes_the_words_that_hand_does(bjlab):
    fields = bjlab("cell soft 18 v A --trials 100 --json").json
    assert (fields["hand"], fields["upcard"]) == ("soft 18", "A")


def test_hand_takes_a_total_and_splits_with_the_best_play(bjlab):
    assert "hard 16 against 10" in bjlab("hand 16 10").out
    assert bjlab("hand --json", "soft 18", "A").json == bjlab("hand soft 18 v A --json").json
    twos = bjlab("hand 2,2 6 --decks 1 --json").json
    assert twos["values"]["split"] == pytest.approx(0.305372, abs=1e-6)
    assert twos["chart_split"] is None


def test_hand_starts_with_the_play_and_its_worth(bjlab):
    assert bjlab("hand 8,3 6 --split").out.startswith("Double. You then win $68.14 per $100 bet")
    answer = " ".join(bjlab("hand 10,6 A").out.split())
    assert answer.startswith("Decline insurance, and hit. If the dealer has no blackjack")
    assert "you lose $51.30 per $100 bet" in answer


@pytest.mark.parametrize(
    ("hole", "answer"),
    [("T", "Take insurance, and stand. You then win $0.00"), ("2-T", "Surrender. You then lose")],
)
def test_hand_does_not_surrender_early_what_insurance_would_save(bjlab, hole, answer):
    assert bjlab(f"hand 10,6 A --rules ES --hole {hole}").out.startswith(answer)
