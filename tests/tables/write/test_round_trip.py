"""What is written reads back as the same chart, with nothing assumed."""

import shutil
import subprocess

import numpy as np
import pytest

from bjlab.solver import solve
from bjlab.tables import AssumptionWarning, Chart, read_chart, report, rules_of
from bjlab.tables.reports.table import CHART_FORMATS
from support.slow import slow, slow_but

pytestmark = pytest.mark.filterwarnings("error::bjlab.tables.AssumptionWarning")


@pytest.mark.parametrize("suffix", CHART_FORMATS)
@pytest.mark.parametrize("name", [slow("exact_table"), "odd_table"])
def test_a_chart_reads_back(name, suffix, written, request):
    table = request.getfixturevalue(name)
    assert read_chart(written(table, suffix), rules_of(table)) == Chart(table.play)


@pytest.mark.parametrize("suffix", slow_but(CHART_FORMATS, ".csv"))
def test_a_chart_with_no_pair_plays_reads_back(exact_table, suffix, written):
    chart = Chart.stand_at(16)
    table = exact_table.assign(play=exact_table.play.copy(data=np.array(chart.plays)))
    assert read_chart(written(table, suffix)) == chart


@pytest.mark.parametrize(("game", "widths"), [("1D LS", range(80, 104, 3)), ("1D SHOWN", [121])])
def test_a_screen_reads_back_wherever_its_exceptions_wrap(game, widths, tmp_path, monkeypatch):
    table = solve(game, method="exact")
    screen = tmp_path / "screen.txt"
    for width in widths:
        monkeypatch.setenv("COLUMNS", str(width))
        screen.write_text(str(report(table)), "utf-8")
        assert read_chart(screen, rules_of(table)) == Chart(table.play)


def test_advice_that_a_user_adds_under_the_exceptions_is_still_noted(exact_table, written):
    path = written(exact_table, ".md")
    path.write_text(path.read_text("utf-8") + "\nSurrender 16 vs 10.\n", "utf-8")
    with pytest.warns(AssumptionWarning, match="Surrender 16 vs 10"):
        read_chart(path, rules_of(exact_table))


def test_an_exception_under_anyone_elses_chart_is_noted(exact_table, written):
    path = written(exact_table, ".md")
    path.write_text(path.read_text("utf-8").partition("On your first two cards")[0], "utf-8")
    with pytest.warns(AssumptionWarning, match="With three or more cards"):
        read_chart(path, rules_of(exact_table))


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice on PATH")
@pytest.mark.parametrize("saved_as", ["csv", "xlsx"])
@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_chart_reads_back_after_libreoffice_has_saved_it(
    odd_table, suffix, saved_as, written, tmp_path
):
    profile, folder = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", tmp_path / "saved"
    convert = ["--convert-to", saved_as, "--outdir", folder, written(odd_table, suffix)]
    subprocess.run(["soffice", profile, "--headless", *convert], check=True, capture_output=True)
    assert read_chart(folder / f"out.{saved_as}", rules_of(odd_table)) == Chart(odd_table.play)
