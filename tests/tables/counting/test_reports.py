"""The sentences with which a counter's reports start, and the reports of stored files."""

import numpy as np
import pytest

from bjlab.tables import load, report
from bjlab.tables.reporting import json_fields
from support import reference

KINDS = ("removal", "indices", "counts", "bets", "comparison", "trip")
STORED = sorted(path for path in reference.DATA.glob("format-*/*.nc") if path.stem in KINDS)


def stored(kind, version=3):
    return load(reference.DATA / f"format-{version}" / f"{kind}.nc")


def answer_of(result):
    return report(result).blocks[0]


@pytest.mark.parametrize("path", STORED, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_stored_result_of_any_format_has_a_report_and_json(path):
    result = load(path)
    assert answer_of(result).endswith(".")
    assert "nan" not in str(report(result)).replace("$", " ").split()
    assert json_fields(result)["tags"] == (
        None if path.stem == "trip" else (-1, *[1] * 5, 0, 0, 0, -1)
    )


def test_removal_names_the_cards_that_matter_most():
    assert "gain most when a 5 leaves the shoe, and lose most when an ace" in answer_of(
        stored("removal")
    )


def test_indices_name_insurance_and_the_play_that_gains_most():
    answer = answer_of(stored("indices", version=1))
    assert answer.startswith("Insure at +3 or above.")
    assert "hard 16 against 10, at 0" in answer


def test_a_rare_count_that_loses_by_luck_does_not_move_the_start_of_the_edge():
    run = stored("counts")
    run["adjusted_ev"].values[:] = np.where(run["count"] >= 2, 0.01, -0.01)
    run["adjusted_ev"].loc[9] = -0.01
    assert "from a count of +2 up" in answer_of(run)
    run["adjusted_ev"].values[:] = -0.01
    assert "no high count gave you the edge" in answer_of(run)


def test_a_ramp_is_said_to_win_only_if_its_interval_does():
    priced = stored("bets")
    assert answer_of(priced).startswith(f"These bets win {priced.win_per_hour.item():.2f} units")
    assert "seem to win" in answer_of(priced.assign(ci_low=-0.1))
    losing = priced.assign(win_per_hour=-2.0, ci_low=-3.0, ci_high=-1.0)
    assert answer_of(losing).startswith("These bets lose 2.00 units an hour")


def test_a_comparison_names_its_best_game_or_says_that_none_wins():
    ranked = stored("comparison")
    assert answer_of(ranked) == (
        "The best game is 1D, dealt to 50%. Betting $12 to $144, it wins $62.28 an hour."
    )
    assert answer_of(ranked.isel(game=[1])).startswith("No game has a ramp")
