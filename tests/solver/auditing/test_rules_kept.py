"""Faults planted in an engine, and single rounds written out."""

from dataclasses import replace

import pandas as pd
import pytest
import xarray as xr

from bjlab.solver import audit
from bjlab.solver.auditing.player import Breach, replay_player
from bjlab.tables import Rules
from bjlab.tables.game.actions import Action
from bjlab.tables.game.cards import TEN, parse_cards
from bjlab.tables.game.states import states_of
from support.engine import log_of, real_deck, rules_of_engine
from support.slow import slow

HARMLESS = ["burns", "hides the hole card", "always draws", "omits P and S", "insures"]


def one_round(dealer, hands, actions, net, rules=""):
    row = {"dealer": dealer, "hands": hands, "actions": actions, "net": net}
    return audit(pd.DataFrame([row]), Rules.parse(rules))


@pytest.mark.parametrize("habit", HARMLESS)
def test_a_harmless_habit_is_no_fault(habit):
    assert audit(log_of(2000, habit, "splits everything"), rules_of_engine())


def test_a_round_that_runs_out_of_cards_may_go_on_with_the_discards():
    assert audit(log_of(3000, "burns", decks=1, penetration=0.95), rules_of_engine(1))


@pytest.mark.parametrize(
    ("habits", "kind", "explanation"),
    [
        slow(["hits hard 17 with an ace"], "dealer drew", ""),
        (["hits soft 17"], "dealer drew", "the dealer hit every soft 17, as in 6D H17"),
        (["stands on 16"], "dealer stopped", ""),
        (["pays 6:5"], "wrong payout", "every natural was paid 6:5"),
        (["takes ties"], "wrong payout", "every tie lost"),
        slow(["pushes 22"], "wrong payout", "a dealer's 22 pushed"),
        (["doubles three cards"], "illegal action", "hands of three cards or more were doubled"),
        slow(["hits split aces"], "illegal action", "split aces played on"),
        (["splits everything", "splits to five"], "illegal action", "pairs were split to 5 hands"),
        (["never peeks"], "play after a natural", "the dealer never peeked"),
    ],
)
def test_a_planted_fault_is_found_and_explained_if_a_rule_can(habits, kind, explanation):
    result = audit(log_of(2000, *habits), rules_of_engine())
    assert not result
    assert result.fault_kind.values.tolist() == [kind]
    assert result.explanation.item().startswith(explanation)
    assert bool(result.explanation.item()) == bool(explanation)
    assert result.cards_fair


def test_faults_are_counted_and_the_first_is_placed(unexplained):
    log = log_of(2000, "pays 6:5")
    short = log.index[log.net == 1.2 * log.bet]
    result = audit(log, rules_of_engine())
    assert (result.fault_count.item(), result.fault_line.item()) == (len(short), short[0] + 2)
    assert f"the net should be {1.5 * log.bet[short[0]]:+g}" in result.fault_reason.item()


def test_a_rule_that_explains_only_some_rounds_is_not_offered():
    log = pd.concat([log_of(1500, "pays 6:5"), log_of(100, seed=2)])
    assert audit(log, rules_of_engine()).explanation.item() == ""


def test_a_larger_shoe_deals_a_card_too_often():
    result = audit(log_of(500), rules_of_engine(4))
    assert result.fault_kind.item() == "card dealt too often"
    assert result.explanation.item().startswith("the cards fit a shoe of 6 decks")


def test_a_shoe_that_is_never_renamed_runs_out(unexplained):
    result = audit(log_of(500).assign(shoe=1), rules_of_engine())
    assert result.fault_count.item() > 400


@pytest.mark.parametrize(
    "row",
    [
        ("9 K", "8 3 10|8 K", "PD|S", 1),
        ("9 K", "8 3 10|8 K", "D", 1),
        ("9 K", "8 3 10|8 K", "PD|PS", 1),
        ("9 K", "8 3 10|8 K", "PHD|HS", 1),  # Second cards logged as hits
        ("9 K", "8 A|8 K|8 A", "PS|PS|S", -1),
        ("9", "K 6 Q", "HS", -1),
        ("9 2 3", "K 6 Q", "H", -1),
        ("9 K", "7 7 7", "HS", 1),
        ("A K", "A K", "I", 1),
        ("A 5", "A K", "I", 1),
        ("A K", "K 6", "NR", -1, "LS"),
        ("A K", "K 6", "R", -0.5, "ES"),
        ("K A", "6 5 9", "D", -2, "ENHC"),
        ("K A", "6 5 9", "D", -1, "OBO"),
        ("K 9", "6 5 2", "DR", -1, "spanish-21"),
        *[("K 9", "6 7 8", "H", net, "spanish-21") for net in (1.5, 2, 3, 1.546875)],
        ("K 9", "7 7 7|7 K", "PH|S", 1, "spanish-21"),
        ("K 9", "6 5 2", "D", -1, "free-bet"),
        ("K", "2 2 2 3 3 4", "HHHH", 1, "CH6"),
    ],
    ids=str,
)
def test_a_right_round_passes(row):
    assert one_round(*row)


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (("9 K", "K 6", "R", -0.5), "10,6 (hard 16) may stand, hit or double, but not surrender"),
        (("K A", "K 6", "R", -1), "but not surrender"),
        (("9 K", "K A 5", "H", -1), "10,A (soft 21) may stand, but not hit"),
        (("9 K", "K 6 Q 2", "HH", -1), "may stand, but not hit"),
        (("9 K", "8 K|9 K", "P", -1), "but not split"),
        (("9 K", "A 5|A 6|A 7", "PP", -3), "but not split"),
        (("9 K", "8 3 10|8 K", "PD|S", 1, "NDAS"), "one of 2 hands"),
        (("9 K", "K K", "IS", 0.5), "not offered insurance"),
        (("A K", "K 6", "IR", 0.5, "ES"), "not offered insurance"),
        (("9 K", "K 6 4", "S", 1), "cannot make the hand 10,6,4"),
        (("9 K", "K 6", "H", -1), "cannot make the hand 10,6"),
        (("9 K", "K 6 4", "SH", 1), "cannot make the hand"),
        (("9 K", "8 8", "P", -1), "cannot make the hand 8,8"),
        (("9 K", "K 6", "S|H", -1), "actions for more hands"),
        (("9 K", "8 K|8", "P", -2), "each split hand should be its 8"),
        (("A K 5", "K 6", "", -1), "should stand on soft 21"),
        (("K", "A K", "", 1.5, "ENHC"), "a natural would change the payout"),
        (("K 9", "6 7 8", "H", 1, "spanish-21"), "+1.5 or +1.546875 or +2 or +3"),
        (("K 9", "6 5 K", "H", 2, "spanish-21"), "should be +1,"),
        (("K 9", "A A A A A 5", "HHHH", 1, "1D"), "the shoe holds 4 of rank A"),
    ],
    ids=str,
)
def test_a_wrong_round_says_what_was_expected(row, reason, unexplained):
    result = one_round(*row)
    assert not result
    assert reason in result.fault_reason.item()


@pytest.mark.parametrize(("cards", "letters"), [("K 2", "S"), ("K 2", ""), ("K 2 2", "H")])
def test_a_last_stand_must_be_legal(cards, letters):
    game = states_of(Rules())
    no_standing = replace(game, legal=game.legal & [action != Action.STAND for action in Action])
    turn = (parse_cards(cards),), (letters,), TEN, False
    assert replay_player(Rules(), game, *turn).fault is None
    assert replay_player(Rules(), no_standing, *turn).fault.kind == Breach.ACTION


def test_a_shoe_carries_over_from_one_batch_of_rounds_to_the_next(monkeypatch, unexplained):
    log, rules = log_of(600, "pays 6:5", deck=real_deck(), seeds=9), rules_of_engine(4)
    whole = audit(log, rules)
    monkeypatch.setattr("bjlab.tables.auditing.record_batches.BATCH", 100)
    xr.testing.assert_allclose(audit(log, rules), whole)
