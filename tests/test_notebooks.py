"""What a notebook shows, and the notebook in the docs."""

import dataclasses
import html
import json
import re
import subprocess
import sys
import warnings
from collections import Counter
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.image import imread

import bjlab
from bjlab.solver import advise, bust_odds, exact_ev, grade, removal_effects, solve
from bjlab.tables import AssumptionWarning, Chart, InputError, Rules, export, plot, read_chart
from bjlab.tables.write.labels import rules_in_brief
from bjlab.tables.write.palette import colours_of
from support.slow import slow


def rows_of(shown):
    """Each row's text, with its cells."""
    tree = ElementTree.fromstring(shown._repr_html_().replace("<br>", "<br/>"))
    return [([cell.text for cell in row], list(row)) for row in tree.iter("tr")]


TOUR = Path(__file__).parents[1] / "docs/tour.ipynb"


@pytest.fixture
def tour_cells():
    return json.loads(TOUR.read_bytes())["cells"]


def test_the_tour_stores_no_output(tour_cells):
    assert not any(cell.get("outputs") for cell in tour_cells)


def test_the_tours_code_runs_at_a_small_size(tour_cells, monkeypatch):
    monkeypatch.setattr(bjlab, "solve", partial(solve, precision=0.05, tolerance=0.05))
    monkeypatch.setattr(bjlab, "check", partial(bjlab.check, rounds=1e5))
    names = {}
    for cell in tour_cells:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert names["verdict"].passed


@pytest.mark.slow
def test_the_tour_runs(tmp_path, monkeypatch):
    import nbformat  # Only here, since it cannot be imported under Wine
    from nbclient import NotebookClient

    tour = nbformat.read(TOUR, as_version=4)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    NotebookClient(tour, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in tour.cells for output in cell.get("outputs", ())]
    kinds = [kind for output in outputs for kind in output.get("data", ())]
    assert (kinds.count("text/html"), kinds.count("image/png")) == (6, 2)


def test_a_chart_shows_each_play_in_its_colour(exact_table):
    chart = Chart(exact_table.play)
    rows = [row for row in rows_of(chart) if row[1][0].tag == "td"]
    for plays, (texts, cells) in zip(chart.plays, rows, strict=True):
        assert texts[1:] == [play or "-" for play in plays]
        for play, cell in zip(plays, cells[1:], strict=True):
            assert f"background:{colours_of(play).fill}" in cell.get("style")


def test_a_chart_with_no_rules_shows_its_added_rows():
    chart = Chart.stand_at(17).replace({("4-card hard 16", "2"): "S"})
    assert rows_of(chart)[-1][0] == ["4-card hard 16", "S", *"-" * 9]


def test_a_grade_is_brief_and_rings_its_mistakes(exact_table):
    result = grade(Chart(exact_table.play).replace({("hard 16", "7"): "S"}))
    rows = rows_of(result)
    ringed = [
        (texts[0], place)
        for texts, cells in rows
        for place, cell in enumerate(cells)
        if "box-shadow" in cell.get("style")
    ]
    assert ringed == [("16", 6)]
    assert rows[1][0] == ["hard 16 v 7", "S", "H", f"{result.cost:.6%}"]
    assert len(repr(grade("stand-at-17"))) < 150
    assert len(rows_of(grade(lambda *_: "stand"))) == 21


def test_advice_ranks_its_actions_and_escapes_text():
    advice = advise("8,8", "10")
    assert [texts[0] for texts, _ in rows_of(advice)[:3]] == ["Action", "split", "hit"]
    assert "<script>" not in dataclasses.replace(advice, cards="<script>")._repr_html_()


@pytest.mark.slow
def test_plot_gives_the_figure_that_export_writes(tmp_path):
    export(bust_odds(), tmp_path / "exported.png")
    plot(bust_odds()).savefig(tmp_path / "plotted.png", dpi=150)
    assert np.array_equal(imread(tmp_path / "plotted.png"), imread(tmp_path / "exported.png"))


def test_plot_refuses_a_result_that_has_no_picture():
    with pytest.raises(InputError, match="no picture"):
        plot(removal_effects("1D"))


@pytest.mark.parametrize("rules", [slow("6D H17 LS"), "spanish-21"])
def test_a_chart_is_exported_as_its_table_is(rules, tmp_path):
    table = solve(rules, method="exact")
    chart = Chart(table.play).replace({})
    for suffix in (".csv", ".md"):
        paths = [tmp_path / f"{name}{suffix}" for name in ("table", "chart")]
        export(table, paths[0])
        export(chart, paths[1])
        from_table, from_chart = (path.read_text("utf-8") for path in paths)
        exceptions = "(On your first two cards|Play by your total).*\n\n"  # A chart has none.
        assert re.sub(exceptions, "", from_table) == from_chart
    export(chart, tmp_path / "chart.xlsx")
    assert exact_ev(rules, read_chart(tmp_path / "chart.xlsx", rules)) == exact_ev(rules, chart)
    export(chart, tmp_path / "chart.html")
    page = html.unescape((tmp_path / "chart.html").read_text("utf-8"))
    assert rules_in_brief(Rules(rules)) in page
    words = [text.get_text() for text in plot(chart).axes[0].texts]
    assert str(Rules.parse(rules)) in words and not re.search("edge", " ".join(words))


@pytest.mark.slow
def test_a_charts_card_marks_the_cells_that_are_never_dealt():
    table = solve(Rules(shoe=(5, 0, 4, 2, 3, 5, 6, 7, 6, 27)), method="exact")
    own, tables = (
        [(text.get_text(), text.get_color()) for text in plot(result).axes[0].texts]
        for result in (Chart(table.play), table)
    )
    assert "never dealt from this shoe" in dict(own)
    assert Counter(own) - Counter(tables) == {("", own[-1][1]): 1}  # It names no maker.


def test_a_chart_with_no_rules_is_not_silently_labelled(tmp_path):
    chart = Chart.stand_at(17)
    with pytest.warns(AssumptionWarning, match="records no rules"):
        export(chart, tmp_path / "out.md")
    with warnings.catch_warnings(action="error"):
        export(chart, tmp_path / "out.csv")
        export(chart, tmp_path / "out.md", rules="8D")
    assert "8D" in (tmp_path / "out.md").read_text("utf-8")
    with pytest.raises(InputError, match="give its own rules"):
        export(chart.replace({("4-card hard 16", "2"): "S"}), tmp_path / "out.md")
    with pytest.raises(InputError, match=r"\.csv \.md"):
        export(chart, tmp_path / "out.nc")


def test_a_tables_chart_is_not_silently_valued_under_other_rules(exact_table):
    chart = Chart(solve("6D H17", method="exact").play).replace({("hard 16", "10"): "S"})
    with warnings.catch_warnings(action="error"):
        by_default = exact_ev("2D", chart)
        exact_ev(strategy=Chart(exact_table.play))
    with pytest.warns(AssumptionWarning, match="table for 6D H17") as caught:
        assert exact_ev(strategy=chart) == by_default
    assert caught[0].filename == __file__
    assert chart == Chart(chart.plays) and hash(chart) == hash(Chart(chart.plays))


def test_a_chart_shows_itself_with_nothing_else_imported():
    script = (
        "import sys; from bjlab.tables import Chart; assert 'jinja2' not in sys.modules;"
        "assert '<table' in Chart.stand_at(17)._repr_html_()"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
