from functools import partial

import numpy as np
import pytest

from bjlab.solver import find_indices, removal_effects, simulate_counting, trip
from bjlab.solver.counting.player import seat_counter
from bjlab.solver.counting.sources import Settings, resolve_game
from bjlab.tables import AssumptionWarning, InputError, Rules

SHOE = Rules.parse("6D LS")
FAB_4 = {("hard 14", "10"): 3, ("hard 15", "9"): 2, ("hard 15", "10"): 0, ("hard 15", "A"): 1}


def counted(indices, rules=SHOE, system=None):
    return seat_counter(resolve_game(Settings(rules=rules, system=system), indices=indices)).play


@pytest.mark.parametrize("names", ["fab-4", "illustrious-18+fab-4", "Fab-4, Illustrious-18"])
def test_the_fab_4_surrender_from_their_counts(names):
    strategy = counted(names)
    for cell, index in FAB_4.items():
        assert (strategy.at(index - 1)[cell], strategy.at(index)[cell]) == ("H", "Rh")
    assert strategy.insurance == (None if names == "fab-4" else 3)


def test_both_sets_surrender_first_and_then_stand():
    strategy = counted("illustrious-18+fab-4")
    assert [strategy.at(count)["hard 15", "10"] for count in (-1, 3, 4)] == ["H", "Rh", "Rs"]
    assert [strategy.at(count)["hard 16", "10"] for count in (-1, 0)] == ["Rh", "Rs"]


@pytest.mark.parametrize(
    ("game", "doubt"),
    [
        ("6D H17 LS", "With H17 they"),
        ("6D", "has none"),
        ("spanish-21", "SPAN"),
        ("1D LS", "1D"),
        ("6D LS P22", "P22"),
        ("6D LS ENHC", "ENHC"),
        ("6D ES", "With ES"),
        ("6D LS CH6", "CH6"),
    ],
)
def test_another_game_is_noted(game, doubt):
    with pytest.warns(AssumptionWarning, match=doubt):
        counted("fab-4", Rules.parse(game))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("game", ["2D LS", "atlantic-city", "6D LS NDAS RSA SP2 6:5"])
def test_an_ordinary_shoe_game_is_not(game):
    assert counted("fab-4", Rules.parse(game)).indices


def test_another_system_or_an_unknown_name_is_refused():
    with pytest.raises(InputError, match="for Hi-Lo, not Zen"):
        counted("illustrious-18", system="Zen")
    with pytest.raises(InputError, match="give illustrious-18, fab-4"):
        counted("illustrious-19")


@pytest.mark.parametrize(
    ("play", "figure"),
    [
        (partial(simulate_counting, rounds=2e4), "round_ev"),
        (partial(simulate_counting, rounds=2e4, others=1), "round_ev"),
        (partial(trip, rounds=100, trips=200), "mean"),
    ],
)
@pytest.mark.filterwarnings("ignore::bjlab.tables.AssumptionWarning")
def test_a_counter_insures_only_where_it_is_offered(play, figure, tmp_path):
    sheet = tmp_path / "indices.csv"
    sheet.write_text("hand,upcard,index,play,below\ninsurance,A,-20,take,decline\n")
    never = play("2D", system="Hi-Lo", seed=1)[figure]
    assert play("2D", indices=sheet, seed=1)[figure] != never
    with pytest.warns(AssumptionWarning, match="insurance has no effect"):
        refused = play("2D NO-INS", indices=sheet, seed=1)
    assert refused[figure] == never and "insurance" not in refused.attrs


def test_insurance_that_is_not_offered_has_no_index_and_no_effects():
    found = find_indices("1D NO-INS", rounds=1e5, seed=1)
    assert np.isnan(found.insurance) and found.insurance_gain == 0
    removal = removal_effects("1D NO-INS")
    assert removal.insurance_effect.isnull().all() and np.isnan(removal.insurance_correlation)
