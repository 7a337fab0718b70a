import pytest
import xarray as xr

from bjlab.solver import advise, solve, sweep
from bjlab.solver.exact.odds import Odds
from bjlab.solver.exact.strategies import compare_hands_exactly
from bjlab.tables import InputError, rules_of
from bjlab.tables.results.exceptions import exceptions_of
from bjlab.tables.results.hand_costs import read_hand_costs
from support.slow import slow, slow_but


@pytest.mark.parametrize(
    "game", ["1D", slow("spanish-21"), "free-bet 1D", slow("1D SHOWN"), slow("1D ES DBL2")]
)
def test_each_exception_is_what_advise_says_of_its_cards(game):
    exceptions = exceptions_of(solve(game, method="exact"))
    for each in exceptions[:: 1 + len(exceptions) // 8]:
        upcard, _, hole = (each.dealer or each.upcard).partition(",")
        free, doubled = each.hand.startswith("free"), each.hand.startswith("doubled")
        cards = each.cards.split(",")[::-1]
        advice = advise(cards, upcard, game, hole=hole, free=free, doubled=doubled)
        assert advice.best == each.best
        gain = advice.values[each.best] - advice.values[each.instead_of]
        assert gain == pytest.approx(each.gain, rel=1e-5)
    assert exceptions


@pytest.mark.parametrize(
    "game",
    slow_but(
        ["HOLE A-9,T", "1D SHOWN", "spanish-21 1D", "1D ENHC RSA HSA", "1D ES H17 NDAS", "1D CH5"],
        "HOLE A-9,T",
    ),
)
def test_none_is_missed_by_valuing_only_the_close_splits_again(game):
    table = solve(game, method="exact")
    again = compare_hands_exactly(Odds(rules_of(table)), table.ev.values)
    assert table.exceptions == again["exceptions"]


def test_a_simulated_table_has_them_exactly(rough_table, exact_table):
    (ten_two,) = (each for each in exceptions_of(exact_table) if each.cards == "10,2")
    assert ten_two[:-1] == ("hard 12", "4", "10,2", "", "hit", "stand")
    assert ten_two in exceptions_of(rough_table)


def test_tables_with_different_exceptions_still_stack(exact_table):
    one_deck = sweep(vary={"decks": [6, 1]}).sel(decks=1).drop_vars("decks")
    both = xr.concat([exact_table, one_deck], "game", coords="all")
    assert [len(exceptions_of(both.isel(game=game))) for game in (0, 1)] == [3, 7]


@pytest.mark.parametrize("text", ["", "7", "[1]", '[{"hand": "hard 12"}]'])
def test_damaged_exceptions_are_named(text, exact_table):
    with pytest.raises(InputError, match="exceptions cannot be read"):
        exceptions_of(exact_table.assign(exceptions=text))


@pytest.mark.parametrize("cards", [r"10,2\u001b[35m", "<b>", "[a](b)"])
def test_an_edited_exception_puts_no_markup_on_a_chart(cards, exact_table):
    edited = exact_table.assign(exceptions=exact_table.exceptions.item().replace("10,2", cards))
    with pytest.raises(InputError, match="is no label of a chart"):
        exceptions_of(edited)


@pytest.mark.parametrize(
    "game", slow_but(["spanish-21", "1D", "free-bet 1D", "1D SHOWN", "1D ES DBL2"], "spanish-21")
)
def test_each_hands_costs_are_what_advise_says_of_its_cards(game):
    costs = list(read_hand_costs(solve(game, method="exact")).items())
    # Unlike a table, `advise` plays split hands with the pair's other card out of the shoe.
    unsplit = [(deal, by_action) for deal, by_action in costs if "split" not in by_action]
    for (row, cards, dealer), by_action in unsplit[:: len(unsplit) // 12]:
        upcard, _, hole = dealer.partition(",")
        position = {"doubled": row.startswith("doubled"), "free": row.startswith("free")}
        values = advise(cards.split(",")[::-1], upcard, game, hole=hole, **position).values
        expected = {action: max(values.values()) - value for action, value in values.items()}
        assert by_action == pytest.approx(expected, abs=1e-6)


def test_a_lone_free_hand_is_priced_with_the_other_card_of_its_pair_out():
    costs = read_hand_costs(solve("free-bet 1D", method="exact"))["free soft 18", "A,7", "2"]
    values = advise("7,A", "2", "free-bet 1D", free=True).values
    assert costs["stand"] - costs["hit"] == pytest.approx(values["hit"] - values["stand"], abs=2e-6)


def test_a_simulated_table_has_the_costs_exactly(rough_table, exact_table):
    costs = read_hand_costs(rough_table)
    assert costs == read_hand_costs(exact_table)
    assert costs["hard 12", "10,2", "4"]["hit"] == 0 < costs["hard 12", "7,5", "4"]["hit"]


@pytest.mark.parametrize("text", ["", "7", "{}", '{"hands": {"hard 12": {"10,2": [1]}}}'])
def test_damaged_costs_are_named(text, exact_table):
    with pytest.raises(InputError, match="hand_costs cannot be read"):
        read_hand_costs(exact_table.assign(hand_costs=text))
