"""The commands, in the games that casinos deal."""

import re

import pytest

from bjlab.sim.live import LiveShoe
from bjlab.solver import solve
from bjlab.tables import Rules, load, save
from bjlab.tables.game.cards import RANK_NAMES, parse_cards
from bjlab.tables.game.real_cards import Card, real_shoe
from support.slow import slow


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("rules nodas", "Did you mean NDAS?"),
        ("rules nopeek", "Did you mean ENHC?"),
        ("rules charlie", "Did you mean CH6?"),
        ("rules SP9", "from SP1 to SP8"),
        ("rules spanish21", "Did you mean spanish-21?"),
        ("edge --rules Blackjack pays 6 to 5", "'pays 6 to 5' was not expected. A value of"),
        ("rules OBO PEEKA", "OBO and PEEKA contradict"),
        ("rules free-bet european", "two games"),
        ("edge --no-peek --peek-on ace", "both peek on an ace and never peek"),
        ("edge --spanish-deck --shoe 8,8,8,8,8,8,8,8,8,32", "already counts its tens"),
        ("evolve --rules infinite-blackjack", "because of CH6"),
        ("hand 8,3 6 --free", "without free bets"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_reason(bjlab, line, cause):
    assert bjlab(line).refused(cause)


def test_the_payouts_option_takes_a_felts_odds(bjlab):
    assert bjlab("edge --json --blackjack-pays", "6 TO 5").json["rules"]["blackjack_pays"] == "6:5"


@pytest.mark.parametrize(
    "line",
    [
        slow("evolve --generations 2 --rounds 500 --population 4 --seed 1 --rules OBO --push-22"),
        slow("count indices --rounds 1e4 --seed 1 --rules OBBO --push-22 --twenty-one-wins"),
        slow("count removal --rules spanish-21 --split-hands 1"),
        "count simulate --rounds 1e5 --seed 1 --rules free-bet",
    ],
)
def test_the_studies_take_the_games_that_they_can(bjlab, line):
    result = bjlab(line, "--jobs", 1, "--json")
    assert result.code == 0, result.err
    assert result.json["rules"]["push_22"] or result.json["rules"]["bonuses"]


def test_edge_gives_the_return_on_the_initial_bet_and_on_the_total(bjlab):
    edge = bjlab("edge --json --rules", "6D LS").json
    assert edge["total_bet"] == pytest.approx(1.132, abs=5e-4)
    assert edge["rtp"] == 1 + edge["ev"]
    assert edge["rtp_of_total"] * edge["total_bet"] == pytest.approx(edge["total_bet"] + edge["ev"])
    assert f"{edge['rtp_of_total']:.4%} of the total" in bjlab("edge --rules", "6D LS").out
    assert "with paid doubles and splits" in bjlab("edge --rules free-bet").out


def test_a_doubled_hand_is_said_to_be_so_and_its_surrender_is_a_rescue(bjlab):
    out = bjlab("hand 6,5,4 10 --doubled --rules spanish-21").out
    assert "(hard 15, doubled)" in out
    assert out.startswith("Rescue.")
    save(solve(Rules(split_hands=1), method="exact"), "never-rescuing.nc")
    out = bjlab("edge --strategy never-rescuing.nc --rescue --exceptions").out
    assert re.search(r"^doubled [\d,]+ v \w+ +rescue +stand", out, re.MULTILINE)


def test_bust_shows_and_writes_a_22_that_pushes(bjlab, tmp_path):
    out = bjlab("bust --rules free-bet -o odds.nc -o odds.csv").out
    assert "Natural 22 Bust" in " ".join(out.split())
    chance = load("odds.nc").dealer.sel(upcard="6", outcome="22").item()
    assert f"dealer,,6,22,{chance}" in (tmp_path / "odds.csv").read_text("utf-8")


def test_spanish_decks_have_court_cards_and_no_ten_spots():
    names = [str(card) for card in real_shoe(Rules.parse("1D SPAN"))]
    assert len(set(names)) == len(names) == 48
    assert not any(name.startswith("10") for name in names)


@pytest.mark.parametrize(
    ("rules", "cards", "answers", "words"),
    [
        (
            "free-bet",
            "6 6 5 6  T T",
            "d",
            ["free to double", "doubled for free", "22, which pushes"],
        ),
        slow(
            "FREE", "8 T 8 T  T T", "p s s", ["free to split", "free bet, lose", "You lose $10.00"]
        ),
        ("DDR", "6 T 5 T  4", "d rescue", ["[r]escue?", "best is to rescue", "doubled, rescued"]),
        ("CH4", "2 T 3 T  2 2", "h h", ["4-card Charlie", "You win $10.00"]),
        slow("spanish-21", "2 T 3 T  4 2 T", "h h h", ["wins at once, bonus of 3:2", "win $15.00"]),
        ("BONUS", "6 T 7 T  8", "h", ["bonus of 3:1 in spades", "win $30.00"]),
    ],
)
def test_play_says_what_happened(bjlab, monkeypatch, rules, cards, answers, words):
    left = [Card(RANK_NAMES[rank], "♠") for rank in parse_cards(cards)]
    monkeypatch.setattr(LiveShoe, "draw", lambda shoe: left.pop(0))
    out = bjlab("play --rules", rules, typed="\n".join(["", *answers.split(), "q"])).out
    assert [phrase for phrase in words if phrase not in out] == []
    assert left == []


@pytest.mark.parametrize(
    ("options", "shorthand"),
    [
        ("european --peek-on ace", "european PEEKA"),
        ("infinite-blackjack --charlie none", "infinite-blackjack NO-CH"),
        ("infinite-blackjack --no-peek", "infinite-blackjack ENHC"),
    ],
)
def test_an_option_overrides_a_name_as_its_word_does(bjlab, options, shorthand):
    by_word = bjlab("rules --json", shorthand).json["rules"]
    assert bjlab(f"hand 10,6 10 --json --rules {options}").json["rules"] == by_word


def test_an_option_that_changes_nothing_is_noted(bjlab):
    assert "add --no-peek" in bjlab("hand 10,6 10 --natural-takes original").err
    assert not bjlab("hand 10,6 10 --natural-takes original --no-peek --decks 2").err
