"""Logs that leave out the actions, and logs whose rows are not rounds."""

import pandas as pd
import pytest

from bjlab.solver import audit, deal
from bjlab.tables import InputError, Rules
from support.engine import log_of, rules_of_engine
from support.slow import slow

LOG = log_of(1500, "insures", "hides the hole card")


def test_inferred_actions_give_the_same_counts_and_leave_only_doubtful_rounds_unpriced():
    logged, inferred = (audit(x, rules_of_engine()) for x in (LOG, LOG.drop(columns="actions")))
    assert inferred and inferred.inferred_rounds == len(LOG) and logged.inferred_rounds == 0
    assert inferred.observed.drop_sel(measure="luck").equals(
        logged.observed.drop_sel(measure="luck")
    )
    assert 0 < inferred.unpriced_rounds < 0.05 * len(LOG)
    assert set(inferred.situation.values) <= set(logged.situation.values)


@pytest.mark.parametrize(
    "rules", ["spanish-21 DBL3", *map(slow, ["1D ES", "european", "free-bet", "double-exposure"])]
)
def test_any_game_passes_without_its_actions(rules):
    assert audit(deal(rules, rounds=1000, seed=1).drop(columns="actions"), rules)


def test_luck_does_not_depend_on_what_the_net_tells_of_a_double():
    hit, double = (audit([{"dealer": "9 K", "hands": "6 5 9", "net": net}]) for net in (1, 2))
    assert hit.observed.equals(double.observed)
    assert (hit.chosen.item(), double.cost.item()) == ("hit", 0)


@pytest.mark.slow
def test_a_fault_is_found_and_explained_without_actions():
    result = audit(log_of(500, "doubles three cards").drop(columns="actions"), rules_of_engine())
    assert result.explanation.item().startswith("hands of three cards or more were doubled")


def test_a_way_of_paying_is_named_though_it_hides_a_surrender():
    rows = [("K 9", "K K", 2), ("K 5", "K 6", 0.5)]
    result = audit(pd.DataFrame(rows, columns=["dealer", "hands", "net"]), "LS")
    assert result.explanation.item().startswith("the net includes the stake")


def test_the_total_bet_tells_a_double(unexplained):
    def audited(total_bet, net, dealer="K K"):
        row = {"dealer": dealer, "hands": "6 5 9", "bet": 5, "total_bet": total_bet, "net": net}
        return audit([row])

    assert audited(5, 0).chosen.item() == "hit"
    assert (audited(10, 0).cost, audited(10, 0).unpriced_rounds) == (0, 0)
    assert "should be +10," in audited(10, 5, "K 9").fault_reason.item()
    assert "stakes 15" in audited(15, 0).fault_reason.item()


def by_decision(log):
    return log.assign(actions=[list(a.replace("|", "")) or "" for a in log.actions]).explode(
        "actions"
    )


def whole_for_each_decision(log):
    return log.loc[by_decision(log).index]


def by_hand(log):
    each = {name: log[name].str.split("|") for name in ("hands", "actions")}
    return log.assign(**each).explode(["hands", "actions"])


@pytest.mark.parametrize(
    ("log", "layout"),
    [
        (by_decision(LOG), "a row for each decision"),
        (by_decision(LOG[:8]), "a row for each decision"),
        (by_decision(LOG).drop(columns=["actions", "shoe"]), "a row for each decision"),
        (whole_for_each_decision(LOG), "a row for each decision"),
        (whole_for_each_decision(LOG[:40]), "a row for each decision"),
        (by_hand(LOG), "a row for each split hand"),
        (by_hand(log_of(1000, "splits everything", "omits P and S")), "a row for each split hand"),
        (by_hand(LOG[:1000]).drop(columns="actions"), "a row for each split hand"),
        (LOG.assign(net=(LOG.net + LOG.bet).clip(0)).drop(columns="bet"), "money is no net"),
        (LOG[:20].assign(actions=None), "the actions are empty"),
        (LOG.assign(dealer=LOG.dealer.str.split().str[0]), "only the dealer's upcard"),
    ],
    ids=lambda value: len(value) if isinstance(value, pd.DataFrame) else value,
)
def test_another_layout_is_named(log, layout):
    with pytest.raises(InputError, match=rf"lines? \d+.*{layout}"):
        audit(log, rules_of_engine())


@pytest.mark.parametrize("rounds", [5, 10, 15])
@pytest.mark.parametrize("seed", range(3))
def test_a_few_rounds_that_come_whole_for_each_decision_are_refused(rounds, seed):
    log = whole_for_each_decision(log_of(rounds, seed=seed))
    line = 2 + log.index.duplicated(keep="last").argmax()
    with pytest.raises(InputError, match=f"lines {line} and {line + 1} .* each decision"):
        audit(log, rules_of_engine())


@pytest.mark.parametrize("seed", range(5))
def test_a_short_log_with_a_row_for_each_split_hand_and_no_actions_is_refused(seed):
    with pytest.raises(InputError, match="a row for each split hand"):
        audit(by_hand(log_of(400, seed=seed)).drop(columns="actions"), rules_of_engine())


@pytest.mark.parametrize("rounds", [150, 1000])
@pytest.mark.parametrize("seed", range(3))
def test_rounds_that_are_sorted_by_the_dealers_cards_are_rounds(rounds, seed):
    log = log_of(rounds, seed=seed).drop(columns="shoe").sort_values("dealer")
    unsplit = log[~log.hands.str.contains("|", regex=False)]
    assert audit(unsplit, rules_of_engine()).rules_kept


@pytest.mark.parametrize("dropped", [[], ["actions"], ["actions", "shoe"]], ids=str)
@pytest.mark.parametrize("split_hands", [1, 2])
def test_rounds_that_are_alike_by_chance_are_rounds(split_hands, dropped, unexplained):
    rules = Rules(shoe=(0, 0, 0, 0, 0, 0, 0, 60, 0, 6), split_hands=split_hands)
    log = deal(rules, rounds=1000, seed=1).drop(columns=dropped)
    assert audit(log, rules)
    log.loc[::100, "net"] += 7
    assert audit(log, rules).fault_count.item() == 10


def test_an_engine_that_deals_every_round_twice_is_not_excused_by_a_layout():
    assert not audit(LOG.loc[LOG.index.repeat(2)], rules_of_engine())
