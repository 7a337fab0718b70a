"""A sheet as numbered pages. Lengths are inches from top left. It imports matplotlib.

The sheet is first set as lines of a known height, and those are then shared among the pages.
"""

import io
import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, zip_longest
from typing import NamedTuple

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D

from ..charts.pen import FAINT, INK, PANEL
from ..figure import house_style
from ..palette import NAVY
from ..text import printable
from .parts import Block, Command, Phrases, Section, Sheet, Table

_PAGE = 8.27, 11  # As wide as A4 and as tall as Letter, so that it prints on either
_MARGIN = 0.75
_WIDTH, _HEIGHT = _PAGE[0] - 2 * _MARGIN, _PAGE[1] - 2 * _MARGIN
_PAD, _COLUMN = 0.06, 1.15  # Inside a table's edges, and the usual width of a column of figures
_ROW, _PROSE_LINE, _GAP = 0.19, 0.165, 0.08


class _Style(NamedTuple):
    size: float
    weight: str = "normal"
    color: str = INK
    family: str = "DejaVu Sans"


_TITLE, _HEADING = _Style(20, "bold", NAVY), _Style(11.5, "bold", NAVY)
_SUBTITLE, _PLAIN, _BOLD = _Style(9.5, "bold", NAVY), _Style(8.5), _Style(8.5, "bold")
_CODE, _FOOTER = _Style(8, family="DejaVu Sans Mono"), _Style(7.5, color=FAINT)


class _Text(NamedTuple):
    x: float  # From the margin
    text: str
    style: _Style
    align: str = "left"


class _Line(NamedTuple):
    height: float
    texts: Sequence[_Text] = ()
    is_shaded: bool = False
    is_ruled: bool = False  # Along its foot
    header: "_Line | None" = None  # To repeat above it, if it starts a page


def pdf(sheet: Sheet) -> bytes:
    content, about = io.BytesIO(), {"Title": sheet.title, "Creator": "bjlab", "CreationDate": None}
    with house_style(), PdfPages(content, metadata=about) as document:
        pages = _pages(sheet)
        for number, lines in enumerate(pages, start=1):
            footer = [
                _Text(0, f"{sheet.title}  ·  {sheet.maker}", _FOOTER),
                _Text(_WIDTH, f"Page {number} of {len(pages)}", _FOOTER, "right"),
            ]
            space = _Line(_HEIGHT - _height(lines) + 0.15)
            document.savefig(_drawn([*lines, space, _Line(_ROW, footer)]))
    return content.getvalue()


def _pages(sheet: Sheet) -> list[list[_Line]]:
    """A section is kept whole, unless it is longer than a page."""
    pages = [[*_prose(sheet.title, _TITLE, 0.42), *_prose(sheet.subtitle, _SUBTITLE, _ROW)]]
    for section in sheet.sections:
        lines = [_Line(2 * _GAP), *_section(section)]
        needed = _height(lines) if _height(lines) <= _HEIGHT else _HEIGHT / 4
        if _height(pages[-1]) + needed > _HEIGHT:
            pages.append([])
            del lines[0]
        for line in lines:
            if _height([*pages[-1], line]) > _HEIGHT:
                pages.append([line.header] if line.header else [])
            pages[-1].append(line)
    return pages


def _height(lines: Sequence[_Line]) -> float:
    return sum(line.height for line in lines)


def _section(section: Section) -> Iterator[_Line]:
    yield from _prose(section.title, _HEADING, 0.24)
    for block in section.blocks:
        yield from (_Line(_GAP), *_block(block))


def _block(block: Block) -> Iterator[_Line]:
    match block:
        case Table():
            yield from _table(block)
        case Phrases(items):
            half = math.ceil(len(items) / 2)
            for pair in zip_longest(items[:half], items[half:]):
                places = zip((0, _WIDTH / 2), pair, strict=True)
                yield _Line(_PROSE_LINE, [_Text(x, f"•  {t}", _PLAIN) for x, t in places if t])
        case Command(line):
            yield from _prose(line, _CODE)
        case _:
            yield from _prose(block, _PLAIN)


def _prose(text: str, style: _Style, height: float = _PROSE_LINE) -> list[_Line]:
    return [_Line(height, [_Text(0, line, style)]) for line in _wrapped(text, style, _WIDTH)]


def _table(table: Table) -> Iterator[_Line]:
    """The first column has whatever room the figures leave, and wraps in it."""
    head, *rows = (list(map(str, row)) for row in (table.header, *table.rows))
    first, *needed = (max(_width(x, _BOLD) for x in own) for own in zip(head, *rows, strict=True))
    spare = _WIDTH - 2 * _PAD - min(first, _WIDTH / 2) - sum(needed)
    gap = max(_PAD, min(spare / len(needed), _COLUMN - min(needed)))
    edge, *rights = reversed([*accumulate((-w - gap for w in needed[::-1]), initial=_WIDTH - _PAD)])

    def lines(cells: list[str], style: _Style) -> Iterator[_Line]:
        figures = [_Text(x, t, style, "right") for x, t in zip(rights, cells[1:], strict=True)]
        for place, label in enumerate(_wrapped(cells[0], style, edge)):
            yield _Line(_ROW, [_Text(_PAD, label, style), *([] if place else figures)])

    header = next(lines(head, _BOLD))._replace(is_ruled=True)
    yield header
    for left, cells in zip(range(len(rows), 0, -1), rows, strict=True):
        style = _BOLD if table.has_total and left == 1 else _PLAIN
        look = {"is_shaded": (len(rows) - left) % 2 == 1, "header": header}
        *upper, last = (line._replace(**look) for line in lines(cells, style))
        yield from (*upper, last._replace(is_ruled=left <= 1 + table.has_total))


def _wrapped(text: str, style: _Style, room: float) -> list[str]:
    """A word that is longer than a line is broken."""
    lines, rest = [], text
    while _width(rest, style) > room:
        widths = accumulate(_width_of_letter(letter, style) for letter in rest)
        fits = max(1, sum(width <= room for width in widths))
        lines.append(rest[: fits + 1].rpartition(" ")[0] or rest[:fits])
        rest = rest[len(lines[-1]) :].lstrip()
    return [*lines, rest]


def _width(text: str, style: _Style) -> float:
    return sum(_width_of_letter(letter, style) for letter in text)


@lru_cache(maxsize=1024)
def _width_of_letter(letter: str, style: _Style) -> float:
    """Between two bars, since a letter alone is measured without the space that follows it."""
    font = FontProperties(family=style.family, weight=style.weight, size=style.size)
    around, bars = (
        text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
        for text in (f"|{printable(letter)}|", "||")
    )
    return (around - bars) / 72


def _drawn(lines: Sequence[_Line]) -> Figure:
    page, top = Figure(figsize=_PAGE), 0.0
    inches = Affine2D().scale(1, -1).translate(_MARGIN, _PAGE[1] - _MARGIN) + page.dpi_scale_trans
    for line in lines:
        foot = top + line.height
        if line.is_shaded:
            band = Rectangle((0, top), _WIDTH, line.height, fc=PANEL, zorder=0, transform=inches)
            page.add_artist(band)
        if line.is_ruled:
            page.add_artist(Line2D([0, _WIDTH], [foot] * 2, color=NAVY, lw=0.6, transform=inches))
        for x, text, style, align in line.texts:
            baseline = top + line.height / 2 + 0.36 * style.size / 72
            page.text(x, baseline, printable(text), ha=align, transform=inches, **style._asdict())
        top = foot
    return page
