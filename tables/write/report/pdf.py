"""A report as numbered pages, laid out by reportlab. Lengths are in points."""

import io
import math
import statistics
from collections.abc import Iterator, Sequence
from functools import cache
from html import escape
from importlib.util import find_spec
from itertools import zip_longest
from pathlib import Path
from typing import Any

from reportlab.lib.colors import HexColor
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import inch
from reportlab.pdfbase.pdfmetrics import registerFont, registerFontFamily, stringWidth
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import CondPageBreak, Flowable, Paragraph, SimpleDocTemplate, Table

from ..charts.compact import Code
from ..palette import FAINT, INK, NAVY, PANEL, colours_of
from ..text import printable
from .parts import Block, Bullets, CommandLine, Facts, Grid, Heading, Outcome, charts_as_grids

_PAGE = 8.27 * inch, 11 * inch  # As wide as A4 and as tall as Letter, so that it prints on either
_MARGIN = 0.75 * inch
_FRAME_PADDING = 6  # reportlab's own, inside the margins
_LEFT = _MARGIN + _FRAME_PADDING
_WIDTH = _PAGE[0] - 2 * _LEFT
_HEIGHT = _PAGE[1] - 2 * (_MARGIN + _FRAME_PADDING)
_PADDING = 4  # At each side of a grid's entry
_USUAL_COLUMN_WIDTH = 1.15 * inch
_GAP = 6
_FONT_SIZE = 8.5
_LEADING = 11.5

_REGULAR = "DejaVuSans"
_BOLD = "DejaVuSans-Bold"
_MONO = "DejaVuSansMono"

_PROSE = ParagraphStyle(
    "prose",
    fontName=_REGULAR,
    fontSize=_FONT_SIZE,
    leading=_LEADING,
    textColor=HexColor(INK),
    spaceBefore=_GAP,
)
_TITLE = ParagraphStyle(
    "title", _PROSE, fontName=_BOLD, fontSize=20, leading=26, textColor=HexColor(NAVY)
)
_HEADING = ParagraphStyle("heading", _TITLE, fontSize=11.5, leading=15, spaceBefore=2.5 * _GAP)
_COMMAND = ParagraphStyle("command", _PROSE, fontName=_MONO, fontSize=8)


class _NumberedCanvas(Canvas):
    """Puts "Page 1 of 3" on each page, as a form that is drawn once the pages are counted."""

    def showPage(self) -> None:  # noqa: N802
        self.doForm(f"page{self.getPageNumber()}")
        super().showPage()

    def save(self) -> None:
        pages = self.getPageNumber() - 1
        for page in range(1, pages + 1):
            self.beginForm(f"page{page}")
            _use_footer_font(self)
            self.drawRightString(_LEFT + _WIDTH, _MARGIN / 2, f"Page {page} of {pages}")
            self.endForm()
        super().save()


def _use_footer_font(canvas: Canvas) -> None:
    canvas.setFont(_REGULAR, 7.5)
    canvas.setFillColor(FAINT)


def pdf(title: str, blocks: Sequence[Block], footer: str) -> bytes:
    """Draw the blocks under the title. Each page's foot has the title, `footer` and its number."""
    _register_fonts()
    title = printable(title)
    label = f"{title}  ·  {printable(footer)}" if footer else title

    def draw_footer(canvas: Canvas, _document: object) -> None:
        _use_footer_font(canvas)
        canvas.drawString(_LEFT, _MARGIN / 2, label)

    content = io.BytesIO()
    document = SimpleDocTemplate(
        content,
        pagesize=_PAGE,
        leftMargin=_MARGIN,
        rightMargin=_MARGIN,
        topMargin=_MARGIN,
        bottomMargin=_MARGIN,
        title=title,
        author="",
        creator="bjlab",
        initialFontName=_REGULAR,
        invariant=True,  # No date, so that one result gives one file
    )
    opening, *sections = _draw_sections(blocks)
    story = [_paragraph(title, _TITLE), *opening, *_keep_whole(sections)]
    document.build(story, draw_footer, draw_footer, canvasmaker=_NumberedCanvas)
    return content.getvalue()


@cache
def _register_fonts() -> None:
    """Use the fonts that come with matplotlib, as the cards do. Importing it would be slow."""
    matplotlib = find_spec("matplotlib")
    assert matplotlib and matplotlib.origin
    folder = Path(matplotlib.origin).parent / "mpl-data" / "fonts" / "ttf"
    for name in (_REGULAR, _BOLD, _MONO):
        registerFont(TTFont(name, str(folder / f"{name}.ttf")))
    registerFontFamily(_REGULAR, bold=_BOLD)


def _draw_sections(blocks: Sequence[Block]) -> list[list[Flowable]]:
    """Draw what comes before the first heading, and then each section."""
    sections: list[list[Flowable]] = [[]]
    for block in charts_as_grids(blocks):
        if isinstance(block, Heading):
            sections.append([])
        sections[-1].append(_draw(block))
    return sections


def _keep_whole(sections: list[list[Flowable]]) -> Iterator[Flowable]:
    """Start a section on a new page if that keeps it whole. The last two share one if they fit."""
    heights = [sum(map(_height_of, section)) for section in sections]
    if len(heights) > 1 and heights[-2] + heights[-1] <= _HEIGHT:
        heights[-2] += heights[-1]
    for section, height in zip(sections, heights, strict=True):
        yield CondPageBreak(height if height <= _HEIGHT else _HEIGHT / 4)
        yield from section


def _height_of(flowable: Flowable) -> float:
    _, height = flowable.wrap(_WIDTH, math.inf)
    return flowable.getSpaceBefore() + height


def _draw(block: Block) -> Flowable:
    match block:
        case Heading(text):
            return _paragraph(text, _HEADING)
        case Outcome(_, verdict, detail):
            return Paragraph(f"<b>{_escape(verdict)}</b> {_escape(detail)}", _PROSE)
        case Facts(values):
            return _draw_grid(Grid(("", ""), list(values.items()), left=2))
        case Grid():
            return _draw_grid(block)
        case Bullets(items):
            return _draw_bullets(items)
        case CommandLine(text):
            return _paragraph(text, _COMMAND)
        case _:
            return _paragraph(str(block))


def _escape(text: str) -> str:
    return escape(printable(text), quote=False)


def _paragraph(text: str, style: ParagraphStyle = _PROSE) -> Paragraph:
    return Paragraph(_escape(text), style)


def _draw_bullets(items: Sequence[str]) -> Table:
    """Set short items in two columns, and sentences in one."""
    bullets = [_paragraph(f"• {item}") for item in items]
    if statistics.fmean(map(_width_of, items)) > _WIDTH / 2:
        rows = [[bullet] for bullet in bullets]
        return Table(rows, _WIDTH, style=_plain_style(), spaceBefore=_GAP)
    half = math.ceil(len(bullets) / 2)
    rows = list(zip_longest(bullets[:half], bullets[half:], fillvalue=""))
    return Table(rows, _WIDTH / 2, style=_plain_style(), spaceBefore=_GAP)


def _draw_grid(grid: Grid) -> Table:
    rows = [grid.header, *grid.rows] if grid.has_header else grid.rows
    texts = [[printable(str(entry)) for entry in row] for row in rows]
    widths = _column_widths(texts, grid.left)
    entries = [list(map(_wrap_if_wide, row, widths)) for row in texts]
    style = [*_plain_style(), *_grid_style(grid)]
    for y, row in enumerate(rows):
        for x, entry in enumerate(row):
            if isinstance(entry, Code):
                fill, ink = colours_of(entry.play)
                style += [("BACKGROUND", (x, y), (x, y), fill), ("TEXTCOLOR", (x, y), (x, y), ink)]
    headers = int(grid.has_header)
    return Table(entries, widths, style=style, repeatRows=headers, splitInRow=1, spaceBefore=_GAP)


def _width_of(text: str) -> float:
    return stringWidth(text, _BOLD, _FONT_SIZE) + 2 * _PADDING


def _wrap_if_wide(text: str, width: float) -> str | Paragraph:
    return _paragraph(text) if _width_of(text) > width + 1 else text


def _column_widths(texts: list[list[str]], left: int) -> list[float]:
    """Give each column what it needs. The widest column of text takes the rest, or wraps in it."""
    widths = [max(map(_width_of, column)) for column in zip(*texts, strict=True)]
    text_columns = range(max(left, 1))
    flexible = max(text_columns, key=widths.__getitem__)
    share_of_spare = max(0, _WIDTH - sum(widths)) / len(widths)
    for column in range(left, len(widths)):
        widened = min(widths[column] + share_of_spare, _USUAL_COLUMN_WIDTH)
        widths[column] = max(widths[column], widened)
    others = sum(widths) - widths[flexible]
    widths[flexible] = max(_WIDTH - others, min(widths[flexible], _USUAL_COLUMN_WIDTH))
    shrink = min(1, _WIDTH / sum(widths))
    return [width * shrink for width in widths]


# reportlab styles a range of entries, from one (column, row) to another. -1 is the last.
_EVERYWHERE = (0, 0), (-1, -1)


def _plain_style() -> list[Any]:
    return [
        ("FONT", *_EVERYWHERE, _REGULAR, _FONT_SIZE, _LEADING),
        ("TEXTCOLOR", *_EVERYWHERE, INK),
        ("VALIGN", *_EVERYWHERE, "TOP"),
        ("LEFTPADDING", *_EVERYWHERE, _PADDING),
        ("RIGHTPADDING", *_EVERYWHERE, _PADDING),
        ("TOPPADDING", *_EVERYWHERE, 1),
        ("BOTTOMPADDING", *_EVERYWHERE, 1),
    ]


def _grid_style(grid: Grid) -> Iterator[Any]:
    header = (0, 0), (-1, 0)
    last_row = (0, -1), (-1, -1)
    yield "ALIGN", (grid.left, 0), (-1, -1), "RIGHT"
    if grid.has_header:
        yield "FONTNAME", *header, _BOLD
        yield "LINEBELOW", *header, 0.6, NAVY
        yield "LINEBELOW", *last_row, 0.6, NAVY
        yield "ROWBACKGROUNDS", (0, 1), (-1, -1), [None, PANEL]
    if grid.has_total:
        yield "FONTNAME", *last_row, _BOLD
        yield "LINEABOVE", *last_row, 0.6, NAVY
