from pathlib import Path

import pytest

from bjlab.tables import save
from support.slow import slow

STARTS = {
    "csv": b"Hand,2,3",
    "md": b"# Blackjack",
    "xlsx": b"PK",
    "html": b"<!doctype html>",
    "png": b"\x89PNG",
    "svg": b"<?xml",
    "pdf": b"%PDF",
}


@pytest.mark.parametrize(
    "suffixes", [("csv", "md", "xlsx", "html"), slow(STARTS)], ids=["no pictures", "all"]
)
def test_show_writes_every_format_by_extension(bjlab, rough_table, suffixes):
    save(rough_table, "table.nc")
    assert bjlab("show table.nc" + "".join(f" -o out.{suffix}" for suffix in suffixes)).code == 0
    for suffix in suffixes:
        assert Path(f"out.{suffix}").read_bytes().startswith(STARTS[suffix])


def test_solve_writes_values_to_csv_and_the_chart_to_the_rest(bjlab):
    line = "solve --method exact --no-check --rules classroom --values -o out.CSV -o out.md"
    assert bjlab(line).code == 0
    assert (
        Path("out.CSV")
        .read_text("utf-8")
        .startswith("hand,upcard,action,ev,stderr,ci_low,ci_high,")
    )
    assert "No splitting" in Path("out.md").read_text("utf-8")


@pytest.mark.slow
def test_bust_writes_rows_and_a_picture(bjlab):
    assert bjlab("bust -o out.csv -o out.png").code == 0
    assert Path("out.csv").read_text("utf-8").startswith("figure,hand,upcard,outcome,chance")
    assert Path("out.png").read_bytes().startswith(STARTS["png"])


def test_an_unknown_extension_is_refused_with_the_known_ones(bjlab):
    assert bjlab("solve -o out.docx").refused(".nc .csv .md .xlsx .html .png .svg .pdf")
    assert bjlab("bust -o out.html").refused(".nc .csv .png .svg .pdf")
