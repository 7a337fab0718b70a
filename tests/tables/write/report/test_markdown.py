from bjlab.tables.write.report.document import Report
from bjlab.tables.write.report.parts import (
    Bullets,
    CommandLine,
    Facts,
    Grid,
    Heading,
    Outcome,
    number,
)


def paragraphs(*blocks):
    return Report("Title", blocks).to_markdown().removesuffix("\n").split("\n\n")


def test_each_kind_of_block_has_its_markup():
    blocks = Heading("Part"), Outcome(True, "Passed.", "All agree."), Facts({"EV": "1"})
    assert paragraphs(*blocks, Bullets(["a", "b"]), CommandLine("bjlab par"), "Words") == [
        "# Title",
        "## Part",
        "**Passed.** All agree.",
        "- **EV:** 1",
        "- a\n- b",
        "    bjlab par",
        "Words",
    ]


def test_a_grid_is_padded_and_aligned():
    _, grid = paragraphs(Grid(["Name", "Value"], [["a", number(0.5, ".0%")]]))
    assert grid.splitlines() == ["| Name | Value |", "| ---- | ----: |", "| a    |   50% |"]


def test_a_users_text_makes_no_markup_and_no_column():
    text = "a|<b>*"
    blocks = text, Heading(text), Outcome(True, text, text), Facts({text: text}), Bullets([text])
    written = "".join(paragraphs(*blocks, Grid([text], [[text]])))
    assert written.count(r"a\|\<b\>\*") == 9
