"""A dealt log is the simulator's play, and every game's own passes its audit."""

import pytest
from scipy import stats

from bjlab.solver import audit, deal
from bjlab.tables import Rules
from bjlab.tables.game.real_cards import parse_real_cards, real_shoe
from support.games import random_chart, random_rules, random_seen_rules
from support.live import plays_live
from support.slow import slow, slow_but

GAMES = ["1D H17 ES", "european", "infinite-blackjack", "free-bet", "spanish-21", "6D OBBO LS"]


@pytest.mark.parametrize("game", slow_but(GAMES, "1D H17 ES", "spanish-21"))
def test_a_games_own_log_passes_and_composition_play_makes_next_to_no_mistake(game):
    rules = Rules.parse(game)
    result = audit(deal(rules, "composition", rounds=3000, seed=1), rules)
    assert result
    assert result.cost / result.bet < 1e-4  # Split hands play as if unsplit.


@pytest.mark.parametrize(
    ("draw_rules", "seed"),
    [
        *((random_rules, seed) if seed < 1 else slow(random_rules, seed) for seed in range(200)),
        *((random_seen_rules, s) if s == 2 else slow(random_seen_rules, s) for s in range(50)),
    ],
)
def test_any_chart_in_any_game_passes(draw_rules, seed):
    rules = draw_rules(seed, charlie=(None, 5)[seed % 2])
    log = deal(
        rules,
        random_chart(seed, rules),
        rounds=2000,
        penetration=(0.75, 1)[seed % 3 == 0],
        seed=seed,
    )
    result = audit(log, rules)
    assert result, (rules, result.fault_reason.values, result.p_value.min())


@pytest.mark.parametrize(
    "game", ["6D LS RSA HSA", slow("european"), "ENHC HOLE A-9,T", slow("SHOWN")]
)
def test_each_rounds_cards_in_their_order_give_its_hands_at_a_live_table(game):
    rules = Rules.parse(game)
    for row in deal(rules, random_chart(1, rules), rounds=1000, seed=1).itertuples():
        assert plays_live(rules, row), row


@pytest.mark.parametrize("peek", [True, slow(False)])
def test_real_cards_are_split_and_paid_as_at_a_live_table(peek):
    rules = Rules(shoe=(4, 0, 0, 0, 0, 24, 48, 24, 0, 8), bonuses=True, peek=peek)
    log = deal(rules, sevens_player, rounds=1500, suits=True, seed=1)
    for row in log.itertuples():
        assert plays_live(rules, row), row
    assert {1.5, 2, 3} <= set(log.net[log.actions == "HS"])
    assert log.hands.str.count(r"\|").max() == 3


def sevens_player(cards, upcard, legal):
    return "split" if "split" in legal and upcard == 6 else "hit" if sum(cards) < 17 else "stand"


def test_suits_change_nothing_else_and_a_seed_gives_the_same_however_many_follow():
    ranks, real = (deal(rounds=1000, suits=suits, seed=1) for suits in (False, True))
    assert real.replace({"[JQK]": "10", "[shdc]": ""}, regex=True).equals(ranks)
    assert deal(rounds=100, suits=True, seed=1).equals(real[:100])


@pytest.mark.parametrize("game", ["1D", slow("1D SPAN")])
def test_a_deck_deals_each_real_card_once_and_then_only_its_discards(game):
    rules, ran_out = Rules.parse(game), 0
    deck = sorted(real_shoe(rules))
    for _, shoe in deal(rules, rounds=1000, penetration=1, suits=True, seed=1).groupby("shoe"):
        cards, last = map(parse_real_cards, (" ".join(shoe.cards), shoe.cards.iloc[-1]))
        assert len(set(last)) == len(last)
        if len(cards) > len(deck):
            assert sorted(cards[: len(deck)]) == deck
            ran_out += 1
    assert ran_out > 50


@pytest.mark.parametrize(("game", "twins"), [("2D", 1 / 103), ("INF", 1 / 52)])
def test_each_real_card_is_as_likely_as_any_and_so_is_its_twin_after_it(game, twins):
    log = deal(game, rounds=6000, suits=True, seed=1)
    first, second = (log.cards.str.split().str[place] for place in (0, 1))
    assert first.nunique() == 52 and stats.chisquare(first.value_counts()).pvalue > 1e-3
    assert stats.binomtest((first == second).sum(), len(log), twins).pvalue > 1e-3


def test_a_seed_gives_the_same_rounds_however_many_follow():
    log = deal(rounds=5000, rounds_per_shoe=10)
    again = deal(rounds=100, rounds_per_shoe=10, seed=log.attrs["seed"])
    assert again.equals(log[:100])
    assert log.shoe.tolist() == [1 + place // 10 for place in range(5000)]
