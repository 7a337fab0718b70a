"""What is written reads back as the same chart, with nothing assumed."""

import shutil
import subprocess

import numpy as np
import pytest

from bjlab.tables import Chart, read_chart, rules_of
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
