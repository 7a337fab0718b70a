"""Wherever insuring is advised, the headline has it and the simulator takes it."""

import pytest

from bjlab.solver import exact_ev, rule_effects, simulate, solve, sweep, trip
from bjlab.solver.valuing.edge import returns_of
from bjlab.tables import Rules, export
from bjlab.tables.results.kinds import insured_ev
from bjlab.tables.strategy.insurance import insurance_pays, when_to_insure
from support.slow import slow

READ_TENS = "6D H17 LS HOLE A-9,T"
ACE_OVER_TEN = 24 / 312 * 96 / 311  # Each such round wins one bet by insuring.
RICH_IN_TENS = Rules(shoe=(8, 4, 4, 4, 4, 4, 8, 8, 8, 48))


def test_a_seen_ten_under_an_ace_adds_its_chance_to_the_edge(bjlab):
    figures = bjlab("edge --json --rules", READ_TENS).json
    assert figures["insurance_gain"] == pytest.approx(ACE_OVER_TEN, abs=1e-14)
    assert figures["insured_ev"] == pytest.approx(figures["ev"] + ACE_OVER_TEN, abs=1e-14)
    assert figures["ev"] == -figures["house_edge"] == pytest.approx(0.046665, abs=1e-6)
    screen = bjlab("edge --rules", READ_TENS).out
    assert "-7.0410%" in screen and "107.0410%" in screen and "off the top" in screen


def test_the_total_bet_has_the_stake_of_insurance():
    returns = returns_of(Rules.parse(READ_TENS), "basic")
    assert returns.with_insurance.total_bet == pytest.approx(returns.total_bet + ACE_OVER_TEN / 2)


@pytest.mark.parametrize("game", ["2D", "1D", "INF", "double-exposure", f"{READ_TENS} NO-INS"])
def test_most_games_are_never_insured(game):
    rules = Rules.parse(game)
    assert not insurance_pays(rules) and not when_to_insure(rules)


@pytest.mark.parametrize(
    ("game", "advice"),
    [
        ("6D SHOWN", "Against A with T in the hole, always take insurance."),
        ("6D ENHC HOLE A-6,7-T", "Against A with 7-T in the hole, always take insurance."),
        ("6D ES HOLE A-9,T", "always take insurance, unless you surrender."),
        ("1D HOLE A,2-T", "Against A with 2-T in the hole, take insurance when, with your two"),
        (f"{RICH_IN_TENS}", "Against an ace, always take insurance."),
    ],
)
def test_a_table_says_when_to_insure_and_is_worth_what_edge_says(game, advice):
    rules = Rules.parse(game)
    (sentence,) = when_to_insure(rules)
    assert advice in sentence
    by_edge = returns_of(rules, "basic").with_insurance.ev
    assert insured_ev(solve(rules, method="exact")) == pytest.approx(by_edge, abs=1e-14)
    assert by_edge > exact_ev(rules)


@pytest.mark.parametrize(
    ("game", "seats"),
    [
        (READ_TENS, {}),
        ("6D ES HOLE A-9,T", {}),
        ("6D ENHC HOLE A-6,7-T", {"spots": 2, "others": 1}),
        (f"{RICH_IN_TENS.replace(peek=False)}", {}),
        slow("INF SHOWN", {}),
        slow("1D HOLE A,2-T", {}),
    ],
)
def test_a_simulation_earns_the_insured_ev(game, seats):
    off_the_top = {} if "INF" in game else {"rounds_per_shoe": 1}
    result = simulate(game, rounds=200_000, seed=1, **off_the_top, **seats)
    exact = seats.get("spots", 1) * returns_of(Rules.parse(game), "basic").with_insurance.ev
    assert result.ev.item() == pytest.approx(exact, abs=4 * result.stderr.item())
    assert result.adjusted_ev.item() == pytest.approx(exact, abs=4 * result.adjusted_stderr.item())
    assert (result.payoff @ result.payoff_share).item() == pytest.approx(result.ev.item())


def test_a_trip_takes_insurance():
    result = trip(READ_TENS, rounds=1, trips=300_000, seed=1)
    assert 4 * result.mean_stderr.item() < ACE_OVER_TEN / 2
    assert result["mean"].item() == pytest.approx(0.070410, abs=4 * result.mean_stderr.item())


def test_a_sweep_counts_insurance_as_the_effect_of_offering_it(bjlab):
    (effect,) = rule_effects(sweep(READ_TENS, vary={"insurance": [True, False]}))
    assert effect.mean == pytest.approx(ACE_OVER_TEN)
    assert "-7.0410%" in bjlab("sweep --vary hole-card=hidden/A-9,T --rules", "6D H17 LS").out


def test_a_solved_table_shows_the_insured_ev(bjlab):
    assert "+7.0410%" in bjlab("solve --method exact -o t.nc --rules", READ_TENS).out
    figures = bjlab("show t.nc --json").json
    assert (figures["ev"], figures["insured_ev"]) == pytest.approx((0.046665, 0.070410), abs=1e-6)


@pytest.mark.parametrize("suffix", [".svg", ".html"])
def test_a_card_that_says_to_insure_gives_the_edge_with_it(suffix, tmp_path):
    export(solve(READ_TENS, method="exact"), tmp_path / f"card{suffix}")
    text = (tmp_path / f"card{suffix}").read_text(encoding="utf-8")
    assert "edge 7.041%" in text and "exact, with insurance" in text


def test_a_par_sheet_and_a_grade_lead_with_the_insured_figures(bjlab):
    sheet = bjlab("par --rounds 1e4 --seed 1 --rules", READ_TENS).out
    assert sheet.index("107.0410%") < sheet.index("104.6665%")
    export(solve(READ_TENS, method="exact"), "chart.csv")
    assert "+7.0410% (exact) with insurance" in bjlab("grade chart.csv --rules", READ_TENS).out
