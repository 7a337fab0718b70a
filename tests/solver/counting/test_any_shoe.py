"""Counting shoes that are not of whole decks, and games whose charts have added rows."""

import math

import numpy as np
import pytest
import xarray as xr

from bjlab.solver import best_ramp, find_indices, price_ramp, simulate_counting
from bjlab.tables import AssumptionWarning, CountingSystem, InputError, Rules, export, load
from bjlab.tables.counting.index_card import index_layout
from bjlab.tables.counting.kinds import indices_in, system_in
from bjlab.tables.counting.labels import count_in_words
from bjlab.tables.counting.systems import in_shoe
from support import reference

SPANISH = Rules(decks=6, spanish_deck=True)
SPANISH_TAGS = (-1, 1, 1, 1, 1, 0, 0, 0, 0, -1)
RED_7 = (-1, 1, 1, 1, 1, 1, 0.5, 0, 0, -1)


@pytest.mark.parametrize(
    ("system", "rules", "start", "true_count"),
    [
        (CountingSystem(), Rules(decks=6), 0, True),
        (CountingSystem(), SPANISH, -24, True),
        (CountingSystem(SPANISH_TAGS), SPANISH, 0, True),
        (CountingSystem(SPANISH_TAGS), Rules(decks=6), 20, False),
        (CountingSystem("KO"), Rules(decks=6), -20, False),
        (CountingSystem("KO", true_count=True), Rules(decks=6), -24, True),
        (CountingSystem(RED_7, start=-12), Rules(decks=6), -12, False),
        (CountingSystem(true_count=False), SPANISH, -24, False),
        (CountingSystem("Halves"), Rules(shoe=(4, 3, 4, 4, 4, 4, 4, 4, 4, 16)), 0.5, True),
    ],
)
def test_the_shoe_and_the_options_say_how_the_count_is_kept(system, rules, start, true_count):
    settled = in_shoe(system, rules)
    assert (settled.start, settled.true_count) == (start, true_count)


def test_a_spanish_count_does_not_drift():
    """A true count is a martingale, so its mean stays that of a fresh shoe: -24 / (288 / 52)."""
    system = CountingSystem(rounding="round")
    run = simulate_counting(SPANISH, system, rounds=5e5, seed=1)
    assert (run.frequency @ run["count"]).item() == pytest.approx(-24 * 52 / 288, abs=0.1)
    assert (run.start, run.true_count) == (-24, 1)
    assert CountingSystem.recorded_in(run.attrs) == system


@pytest.mark.parametrize(
    ("tags", "words"),
    [("Hi-Lo", "floored, running count from 0"), (SPANISH_TAGS, "1, running count from +18")],
)
def test_a_result_that_records_no_start_means_what_it_did(tags, words, netcdf_folder):
    made = CountingSystem(tags).settings
    spanish = simulate_counting(SPANISH, rounds=10, seed=1).rules
    for name in ("counts.nc", "indices.nc"):
        old = xr.load_dataset(reference.DATA / "format-2" / name)
        old.assign_coords(rules=spanish).assign_attrs(made).to_netcdf(netcdf_folder / name)
    run = load(netcdf_folder / "counts.nc")
    found = load(netcdf_folder / "indices.nc")
    for result in (run, price_ramp(run), simulate_counting(indices=found, rounds=10)):
        assert count_in_words(result).endswith(words)


def test_a_start_follows_the_shoe_unless_it_was_chosen():
    found = load(reference.DATA / "format-2" / "indices.nc")
    for system, start in ((CountingSystem("KO"), -4), (CountingSystem("KO", start=-20), -20)):
        made = simulate_counting("6D", system, rounds=10).attrs
        indices = found.assign_attrs(made | {"kind": "indices"})
        assert simulate_counting("2D", indices=indices, rounds=10).start == start
    with pytest.warns(AssumptionWarning, match="is for KO, running count from -20"):
        simulate_counting("6D", CountingSystem("KO", start=0), indices=indices, rounds=10)
    with pytest.raises(InputError, match="whole or half point"):
        CountingSystem(start=0.3)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*records no system")
def test_indices_for_added_rows_are_shown_and_read_back(tmp_path):
    found = find_indices("1D DAN SP1", rounds=1e6, seed=1)
    assert {hand.split()[0] for hand in found.hand.values} >= {"hard", "3-card"}
    cells = [str(code) for line in index_layout(found).lines for code in line.codes]
    assert sum(" " in cell for cell in cells) == found.sizes["entry"]
    export(found, sheet := tmp_path / "indices.csv")
    stored, typed = (
        simulate_counting("1D DAN SP1", system_in(found), indices=indices, rounds=10)
        for indices in (found, sheet)
    )
    assert set(indices_in(typed)) == set(indices_in(stored))
    with pytest.warns(AssumptionWarning, match="chart has no such row"):
        simulate_counting("1D", indices=found, rounds=10)


@pytest.mark.filterwarnings("ignore::bjlab.tables.AssumptionWarning")
def test_a_book_may_give_indices_for_doubled_and_free_hands(tmp_path):
    def read(*rows):
        (sheet := tmp_path / "book.csv").write_text("\n".join(["Play,Index,Deviation", *rows]))
        return indices_in(simulate_counting("1D FREE DDR SP2", indices=sheet, rounds=10))

    assert read("Doubled 16 vs 7,5,R", "free 12 vs 6,-4,Hit") == (
        ("doubled hard 16", "7", 5, "Rs", "S"),
        ("free hard 12", "6", -4, "S", "H"),
    )
    with pytest.raises(InputError, match="such as S, Rs or Ds"):
        read("doubled hard 12 vs 7,5,H")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "row"), [("2D SPAN DAN DDR BONUS DBL2", "doubled"), ("2D FREE CH5", "free")]
)
def test_indices_for_added_rows_win_what_they_claim(game, row):
    found = find_indices(game, rounds=6e6, seed=1)
    assert {"3-card", "4-card", row} <= {hand.split()[0] for hand in found.hand.values}
    run, plain = (simulate_counting(game, indices=i, rounds=5e6, seed=2) for i in (found, None))
    gain = (run.round_adjusted_ev - plain.round_adjusted_ev).item()
    error = math.hypot(run.round_adjusted_stderr, plain.round_adjusted_stderr)
    claimed = (found.gain.sum() + found.insurance_gain).item()
    assert gain > 8 * error
    # Hands after a split gain too, and are not in the claim. They are about one in ten.
    assert claimed - 4 * error < gain < 1.15 * claimed + 4 * error


@pytest.mark.slow
def test_spanish_21_scores_about_its_linear_estimate():
    run = simulate_counting("spanish-21", rounds=1e7, seed=1)
    assert np.isclose(price_ramp(run, best_ramp(run, (1, 12))).score, 12, atol=1.5)
