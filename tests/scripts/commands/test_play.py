import io
import random
import re
import sys

import pytest

from bjlab.scripts.app import run
from bjlab.sim.live import Session
from bjlab.solver import advise
from bjlab.tables import Chart, Rules
from bjlab.tables.game.actions import LETTERS, Action
from bjlab.tables.game.cards import RANK_NAMES
from bjlab.tables.results.exceptions import three_card_exceptions
from bjlab.tables.strategy.policy import chart_policy
from support.live import Follower

GAME = "play --seed 361"  # It opens with 3♥ 6♣ against 6♠, over 3♣; then come 10♠, 2♦ and 7♠.


def test_a_round_from_the_bet_to_the_summary(bjlab):
    result, values = bjlab(GAME, typed="25\nh\ns\nq\n"), advise("3,6", "6").values
    cost = values["double"] - values["hit"]
    before, _, after = result.out.partition("right, best is to stand")
    assert (result.code, result.err) == (0, "")
    assert "Dealer  6♠ ??\nYou     3♥ 6♣  (hard 9)" in before
    assert f"best was to double. That cost {cost:.4f} bets (${25 * cost:.2f})" in before
    assert "3♣" not in before
    assert "Dealer  6♠ 3♣ 2♦ 7♠  (hard 18)" in after
    assert "$1,025.00 (up $25.00)" in after
    assert f"1 of 2 choices, costing {cost:.4f} bets" in after


@pytest.mark.parametrize("answer", ["h", "H", "hit", " HiT \r"])
def test_an_action_is_its_letter_or_its_word_in_any_case(bjlab, answer):
    assert "3♥ 6♣ 10♠  (hard 19)" in bjlab(GAME, typed=f"\n{answer}\n").out


def test_anything_else_is_asked_again(bjlab):
    out = bjlab(GAME, typed="h\n0\n1001\n1.234\nnan\n7,50\n10%\n$1,000\n\nhh\np\nd\n[b]\ns\n").out
    assert out.count("Type an amount") == 7
    assert out.count("Type one of s h, or q") == 5  # Nothing is left to double with.
    assert "Rounds        1\n" in out


def test_bytes_that_are_not_text_are_asked_again(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"\xff\n\ns\n"), "utf-8"))
    assert run(GAME.split()) == 0
    assert "Rounds        1\n" in capsys.readouterr().out


def test_suits_are_letters_where_the_encoding_has_no_signs(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("\n"))
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert run(GAME.split()) == 0
    assert b"You     3h 6c  (hard 9)" in sys.stdout.buffer.getvalue()


@pytest.mark.parametrize("typed", ["", "q\n", "\n", "\nQUIT\n"])
def test_it_leaves_cleanly_and_an_unfinished_round_costs_nothing(bjlab, typed):
    result = bjlab(GAME, typed=typed)
    assert (result.code, result.err) == (0, "")
    assert "$1,000.00 (even)" in result.out
    assert ("called off" in result.out) == typed.startswith("\n")


def test_closed_input_is_the_end_of_the_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    assert run(GAME.split()) == 0


def test_ctrl_c_still_sums_up(bjlab, monkeypatch):
    def interrupt(prompt):
        raise KeyboardInterrupt

    monkeypatch.setattr("builtins.input", interrupt)
    result = bjlab(GAME)
    assert result.code == 130
    assert "Mistakes" in result.out


def test_the_coach_answers_when_asked_and_can_be_sent_away(bjlab):
    assert re.search(r"Coach: double \+0\.\d{3}, hit .*, stand ", bjlab(GAME, typed="\n?\n").out)
    assert not re.search("coach|mistake", bjlab(GAME, "--no-coach", typed="\n?\nh\n").out.lower())


def test_the_coach_can_teach_the_chart(bjlab):
    out = bjlab(GAME, "--coach", "chart", typed="\n?\nh\ns\n").out
    assert "Coach: the chart says double. Double +0." in out
    assert "Coach: the chart says double. That cost 0.1" in out
    assert "Coach: right, the chart says stand." in out


@pytest.mark.parametrize("option", ["--coach", "--coach --bet 10", "--coach Composition"])
def test_the_coach_teaches_composition_by_default(bjlab, option):
    assert bjlab(f"{GAME} {option}", typed="\nh\n") == bjlab(GAME, typed="\nh\n")


def keys_by_the_card(table, seed, rounds, *, with_exceptions):
    """What a player types who follows a table's card, and never insures."""
    rules = Rules()
    exceptions = {(each.hand, each.upcard): each.best for each in three_card_exceptions(table)}
    keys = []

    class Typist(Follower):
        def insures(self, deal):
            keys.append("n")
            return False

        def acts(self, deal):
            action = super().acts(deal)
            hand = deal.hand.state
            exception = exceptions.get((str(hand.total), RANK_NAMES[deal.upcard]))
            if with_exceptions and exception and len(hand.cards) >= 3:
                action = Action[exception.upper()]
            keys.append(LETTERS[action])
            return action

    player = Typist(rules, chart_policy(Chart(table.play), rules))
    session = Session(rules, bankroll=1e5, bet=10, seed=seed)
    for _ in range(rounds):
        keys.append("")
        session.play_round(player)
    return "\n".join(keys) + "\n"


@pytest.mark.parametrize("with_exceptions", [False, True])
def test_400_rounds_by_the_card_have_no_mistake(bjlab, exact_table, with_exceptions):
    typed = keys_by_the_card(exact_table, 1, 400, with_exceptions=with_exceptions)
    out = " ".join(bjlab("play --seed 1 --bankroll 1e5", typed=typed).out.split())
    assert "Rounds 400 " in out and "Mistakes 0 of " in out
    gains = re.findall(r"right, by the card. With these very cards, to \w+ gains ([\d.]+)", out)
    count, total = re.search(r"Finer plays (\d+) .* by ([\d.]+) bets", out).groups()
    assert int(count) == len(gains) > 0
    assert float(total) == pytest.approx(sum(map(float, gains)), abs=1e-3)


def test_the_game_ends_with_the_bankroll(bjlab):
    out = bjlab("play --seed 1 --bankroll 25 --rules classroom", typed="\nh\n" * 200).out
    assert "Your bankroll is gone." in out
    assert "$0.00 (down $25.00)" in out


def test_the_printed_seed_replays_a_game(bjlab, monkeypatch):
    monkeypatch.setattr("secrets.randbelow", lambda limit: 12345)
    line, typed = "play --decks 1 --no-coach", "\nn\ns\n" * 5
    out = bjlab(line, typed=typed).out
    assert re.search(r"[Yy]ou (win|lose)", out)
    seed = re.search(r"Seed +(\d+)", out)[1]
    monkeypatch.setattr("secrets.randbelow", lambda limit: 54321)
    assert bjlab(f"{line} --seed {seed}", typed=typed).out == out


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["1D ES RSA", "ENHC LS HSA SP8"])
def test_the_printed_seed_replays_a_long_game_whose_money_adds_up(bjlab, rules, monkeypatch):
    monkeypatch.setattr("secrets.randbelow", lambda limit: 12345)
    typed = "\n".join(random.Random(1).choices(["", *"hsdpppryn?"], k=3000))
    out = bjlab("play --bankroll 1e5 --rules", rules, typed=typed).out
    seed = re.search(r"Seed +(\d+)", out)[1]
    monkeypatch.setattr("secrets.randbelow", lambda limit: 54321)
    assert bjlab(f"play --bankroll 1e5 --seed {seed} --rules", rules, typed=typed).out == out
    for seen in ("shuffles", "Hand 2", "doubled", "surrendered", "Insurance", "(blackjack)"):
        assert seen in out
    assert max(map(len, out.splitlines())) <= 80
    results = re.findall(r"[Yy]ou (win|lose) \$([\d.]+)\.", out)
    won = sum(float(amount) * (1 if word == "win" else -1) for word, amount in results)
    assert f"Bankroll      ${1e5 + won:,.2f}" in out


@pytest.mark.parametrize(
    "option", ["bankroll 0", "bet -1", "bet 0.015", "penetration 2", "seed -1", "coach no"]
)
def test_bad_options_are_refused(bjlab, option):
    assert bjlab(f"play --{option}").refused(option.split()[0])


def test_a_hand_that_doubles_again_shows_its_whole_stake(bjlab):
    out = bjlab("play --seed 361 --no-coach --rules", "spanish-21 H17 DBL3", typed="\nd\nd\n").out
    assert "(hard 17, doubled)" in out
    assert "doubled 2 times, to 4 bets)\nYou lose $40.00." in out


@pytest.mark.parametrize(
    ("hole_card", "dealer"),
    [("shown", "6♠ 3♣  (hard 9)"), ("A-3,4-9,T", "6♠ ??  (A-3 in the hole)")],
)
def test_the_table_gives_what_is_seen_of_the_hole_card_before_any_play(bjlab, hole_card, dealer):
    out = bjlab(f"{GAME} --no-coach --hole-card {hole_card}", typed="\n").out
    assert f"Dealer  {dealer}\nYou     3♥ 6♣  (hard 9)\nYour play" in out
