"""Users' text, such as the name of a bet or a file, made safe for each format.

A writer passes all its text through here, so a report need not know which text is a user's.
HTML is escaped by its templates, and the terminal's streams use `printable`.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Control characters, those that reverse the order of text, and those that XML cannot hold
_UNPRINTABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_FORMULA = re.compile(r"\s*[=+\-@]")
_SIGNED_NUMBER = re.compile(r"[+-][\d.]*%?")  # Or a sign alone, which is a play in a chart
_MARKDOWN_INLINE = re.compile(r"[\\`*_\[\]<>|&~$]")
# The place before the sign that would open a heading, a list or a ruled line
_MARKDOWN_BLOCK = re.compile(r"^(?=#|[+-] |--)|^\d+(?=[.)] )")


def printable(text: object) -> str:
    """Put text on one line, with a mark in place of each control character."""
    return _UNPRINTABLE.sub(lambda match: " " if match[0].isspace() else "\ufffd", str(text))


def printable_lines(text: str) -> str:
    """Make each line of a text printable, and keep the line breaks."""
    return "\n".join(map(printable, text.split("\n")))


def csv_text(text: str) -> str:
    """Put a CSV's field behind an apostrophe, if a spreadsheet would take it for a formula."""
    text = printable(text)
    return f"'{text}" if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text


def markdown_text(text: object) -> str:
    """Escape text so that Markdown shows it as it is."""
    escaped = _MARKDOWN_INLINE.sub(r"\\\g<0>", printable(text).strip())
    return _MARKDOWN_BLOCK.sub(r"\g<0>\\", escaped)


def set_cell_text(cell: Any, text: object) -> None:
    """Put text in a workbook's cell. It is no formula, and nor is what is typed over it."""
    cell.value = printable(text) or None
    cell.number_format = "@"
    if cell.value:
        cell.data_type = "s"


def make_labels_literal(figure: Figure) -> None:
    """Have a figure show each of its texts as it is, in any format."""
    from matplotlib.text import Text

    for label in figure.findobj(Text):
        text = printable_lines(label.get_text())
        if label.get_wrap():
            # Wrapping reads $...$ as mathematics even with `parse_math` off. With it on, \$ is $.
            text = text.replace("$", r"\$")
            label.set_parse_math(True)
        label.set_text(text)
