import pytest
from reportlab.pdfgen.canvas import Canvas

from bjlab.tables import Chart, Rules
from bjlab.tables.write.charts.layout import chart_layout
from bjlab.tables.write.report import pdf
from bjlab.tables.write.report.document import Report
from bjlab.tables.write.report.parts import Bullets, CommandLine, Facts, Grid, Heading, Outcome
from support.pdfs import pages_of


def pages(*blocks):
    return pages_of(Report("Title", blocks, "the maker").to_pdf())


def section(title, rows):
    return Heading(title), Grid(["Name", "Value"], [[f"{title}{row}", "0"] for row in range(rows)])


def test_every_kind_of_block_is_drawn_and_markup_stays_text():
    text = "<b>x</b> &amp;"
    blocks = text, Heading(text), Outcome(True, text, text), Facts({text: text}), Bullets([text])
    (page,) = pages(*blocks, Grid([text], [[text]]), CommandLine(text))
    assert page.count(text) == 10


def test_a_chart_is_spelled_out():
    text = " ".join(" ".join(pages(chart_layout(Chart.stand_at(17), Rules()))).split())
    assert "16" + " H" * 10 in text


def test_a_long_grid_goes_on_under_its_header_and_each_page_is_numbered():
    first, second = pages(*section("row", 70))
    assert "row0" in first and "row69" in second
    for number, page in enumerate((first, second), start=1):
        assert "Name" in page and "the maker" in page and f"Page {number} of 2" in page


def test_a_section_that_fits_a_page_is_kept_whole():
    first, second, _ = pages(*section("a", 30), *section("b", 30), *section("c", 30))
    assert "b0" not in first and "b0" in second and "b29" in second


def test_the_last_section_takes_the_one_before_it_to_its_page():
    first, second = pages(*section("a", 30), *section("b", 9), *section("c", 9))
    assert "a29" in first and "b0" in second and "c8" in second


def test_an_entry_that_is_longer_than_a_page_is_all_there():
    assert "".join(pages(Grid(["Name", "Value"], [["w" * 6000, "0"]]))).count("w") == 6000


def test_entries_stay_inside_the_margins_and_clear_of_each_other(monkeypatch):
    spans = []

    def record(side):
        def draw(canvas, x, y, text):
            width = canvas.stringWidth(text)
            spans.append((y, x - side * width, x + (1 - side) * width))

        return draw

    pdf._register_fonts()
    monkeypatch.setattr(Canvas, "drawString", record(0))
    monkeypatch.setattr(Canvas, "drawRightString", record(1))
    grid = pdf._draw_grid(Grid([""] * 7, [["A long label", *["100.0000%"] * 6]]))
    grid.wrap(pdf._WIDTH, pdf._HEIGHT)
    grid.drawOn(Canvas("unsaved"), 0, 0)
    edges = [0, *(edge for _, *ends in spans for edge in ends), pdf._WIDTH]
    assert len(spans) == 7 and edges == sorted(edges)
    assert edges[-2] == pytest.approx(pdf._WIDTH, abs=5)


def test_one_report_gives_one_file():
    report = Report("Title", section("a", 3))
    assert report.to_pdf() == report.to_pdf()
