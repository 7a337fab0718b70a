"""Payouts as tables make them."""

import numpy as np
import pytest

from bjlab.solver import audit, deal
from support.engine import log_of, rules_of_engine


def one_round(dealer, hands, actions, bet, net, rules="LS", **options):
    row = {"dealer": dealer, "hands": hands, "actions": actions, "bet": bet, "net": net}
    return audit([row], rules, **options)


@pytest.mark.parametrize("chip", [None, 0.01, 1])
@pytest.mark.parametrize("bet", [1, 10_000, 10**9])
def test_a_cent_taken_from_a_win_is_a_fault(bet, chip, unexplained):
    assert not one_round("K 9", "K K", "S", bet, bet - 0.01, round_to=chip)


@pytest.mark.parametrize(
    ("row", "chip", "right", "wrong"),
    [
        (("K 9", "A K", "", 25), 1, (37, 37.5, 38), (36, 37.2)),
        (("K 9", "A K", "", 0.25), 0.01, (0.37, 0.38), (0.36,)),
        (("K 9", "K 6", "R", 25), 1, (-13, -12), (-14,)),
        (("A K", "K 6", "I", 25), 1, (-1, 0, 1), (2,)),  # Insured for 12, 12.5 or 13
        (("K 9", "K 6", "S", 2.5), 1, (-2.5,), (-3,)),
        (("K 9", "K K", "S", 1), 5, (1,), (0, 5)),
        (("K 9", "K 6", "R", 1), 5, (-0.5,), (0, -5)),
        (("A K", "K 6", "I", 1), 1, (0, 1), (-1,)),  # Insurance cannot win nothing.
    ],
)
def test_a_payout_may_be_rounded_to_a_chip(row, chip, right, wrong, unexplained):
    assert [net for net in right + wrong if one_round(*row, net, round_to=chip)] == list(right)


@pytest.mark.parametrize(
    ("paid", "explanation"),
    [
        (lambda log: np.floor(log.net), "payouts were rounded down to a chip of 1,"),
        (lambda log: np.ceil(log.net), "payouts were rounded to a chip of 1,"),
        (lambda log: log.net + log.bet, "the net includes the initial bet"),
        (
            lambda log: log.net + log.bet * (1 + log.actions.str.count("[DP]")),
            "the net includes the stake",
        ),
    ],
)
def test_a_way_of_paying_is_named(paid, explanation):
    log = log_of(300)
    assert audit(log.assign(net=paid), rules_of_engine()).explanation.item().startswith(explanation)


def test_a_chip_that_can_swallow_a_win_explains_nothing_and_allows_nothing():
    log = deal("2D P22", rounds=300, seed=1)
    plain, rounded = audit(log), audit(log, round_to=5)
    assert plain.explanation.item().startswith("a dealer's 22 pushed")
    assert not rounded and rounded.fault_count.item() == plain.fault_count.item()
    assert "a chip of 5 is more than the bet" in rounded.fault_reason.item()


def test_rounding_is_not_blamed_for_a_rule_while_other_payouts_have_halves():
    rows = [("K A", "K 6", -1), ("K 9", "K 6", -0.5)]
    log = [{"dealer": d, "hands": hands, "actions": "R", "net": net} for d, hands, net in rows]
    assert "chip" not in (explanation := audit(log, "ES").explanation.item())
    assert explanation.startswith("hands were surrendered after the peek")


def test_37_for_25_is_rounding_and_30_is_a_rule():
    assert "rounded down" in one_round("K 9", "A K", "", 25, 37).explanation.item()
    assert "paid 6:5" in one_round("K 9", "A K", "", 25, 30).explanation.item()


@pytest.mark.parametrize(("hand", "pays"), [("6s 7s 8s", 3), ("7h 7h 7h", 2), ("6s 7s 8d", 1.5)])
def test_suits_fix_the_bonus(hand, pays, unexplained):
    nets = (1.5, 1.546875, 2, 3)
    assert [n for n in nets if one_round("Kd 9d", hand, "H", 1, n, "spanish-21")] == [pays]


def test_a_deal_with_suits_passes():
    assert audit(deal("spanish-21", rounds=2000, seed=1, suits=True), "spanish-21")
