"""The commands that show, grade and sweep the rows that casino games add."""

import pytest
import xarray as xr

from bjlab.solver import exact_ev, grade, solve, sweep
from bjlab.tables import AssumptionWarning, Chart, Rules, load, save
from bjlab.tables.reporting import report
from support.reference import DATA

SPANISH = DATA / "format-2" / "table.nc"


def test_json_and_values_carry_every_row(bjlab):
    fields = bjlab("show --json --values", SPANISH).json
    hands = load(SPANISH).hand.values.tolist()
    assert list(fields["chart"]) == hands
    assert list(dict.fromkeys(value["hand"] for value in fields["values"])) == hands


@pytest.mark.slow
def test_what_show_prints_and_writes_is_worth_the_same(bjlab, tmp_path):
    shown = bjlab("show -o chart.csv -o chart.md -o chart.xlsx", SPANISH).out
    (tmp_path / "chart.txt").write_text(shown, "utf-8")
    paths, rules = list(tmp_path.glob("chart.*")), Rules.parse("spanish-21")
    evs = [exact_ev(rules, strategy=path) for path in paths]
    assert evs == pytest.approx([load(SPANISH).round_ev.item()] * 4, abs=1e-12)


@pytest.mark.slow
def test_so_is_its_file_of_values(bjlab):
    bjlab("show --values -o values.csv", SPANISH)
    ev = exact_ev(Rules.parse("spanish-21"), strategy="values.csv")
    assert ev == pytest.approx(load(SPANISH).round_ev.item(), abs=1e-12)


def test_each_value_is_printed_on_one_line(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    table = load(SPANISH)
    with_intervals = table.assign(trials=table.trials + 10**7)  # They make the lines longest.
    report(with_intervals, values=True).show()
    lines = capsys.readouterr().out.strip().split("\n\n")[-1].splitlines()
    assert len(lines) == 1 + table.ev.count()
    assert len(set(map(len, lines))) == 1
    assert any(line.startswith("doubled hard 16 v 10 ") for line in lines)


def test_a_wrong_play_in_an_added_row_costs_what_it_loses():
    table = load(SPANISH)
    for cell, play in ((("5-card hard 15", "2"), "S"), (("doubled hard 16", "10"), "")):
        result = grade(Chart(table.play).replace({cell: play}), Rules.parse("spanish-21"))
        (mistake,) = result.mistakes
        assert (mistake.hand, mistake.upcard, mistake.play) == (*cell, "S")
        assert mistake.cost == pytest.approx(result.cost, abs=1e-12)


def test_rows_that_the_game_does_not_use_are_reported():
    chart = Chart.stand_at(17).replace({("free hard 16", "2"): "S"})
    with pytest.warns(AssumptionWarning, match="does not use .* free hard 16"):
        assert exact_ev(strategy=chart) == exact_ev(strategy="stand-at-17")


@pytest.mark.slow
def test_games_with_different_rows_share_a_sweep(tmp_path):
    rules, vary = Rules(split_hands=1), {"charlie": [None, 4], "rescue": [False, True]}
    save(sweep(rules, vary=vary, jobs=1), tmp_path / "all.nc")
    for charlie, rescue in ((None, False), (None, True), (4, False)):
        game = load(tmp_path / "all.nc").sel(charlie=charlie or 0, rescue=rescue)
        save(game, tmp_path / "one.nc")
        table = solve(rules.replace(charlie=charlie, rescue=rescue), method="exact")
        xr.testing.assert_equal(load(tmp_path / "one.nc").drop_vars(["charlie", "rescue"]), table)


def test_sweep_takes_none_for_no_charlie(bjlab):
    fields = bjlab("sweep --jobs 1 --json --vary charlie=none,4").json
    assert [game["charlie"] for game in fields["games"]] == [None, 4]
    assert fields["effects"][0]["instead_of"] is None


def test_sweeping_over_obo_is_sweeping_games_with_no_peek(bjlab):
    fields = bjlab("sweep --jobs 1 --json --vary natural-takes=ENHC,OBBO").json
    evs = [exact_ev(Rules.parse(word)) for word in ("ENHC", "OBBO")]
    assert [game["ev"] for game in fields["games"]] == pytest.approx(evs, abs=1e-12)
    assert "changes nothing" in bjlab("sweep --jobs 1 --vary natural-takes=all,original").err
