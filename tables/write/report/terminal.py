"""A report on a terminal, drawn by rich."""

import io
import sys
from collections.abc import Iterator, Sequence
from typing import TextIO

from rich.columns import Columns
from rich.console import Console, Group, RenderableType
from rich.table import Table
from rich.text import Text

from ..charts.compact import Block as ChartBlock
from ..charts.compact import Code, codes_in
from ..charts.layout import Layout, Panel, narrowed
from ..palette import UNDEALT_COLOURS, colours_of
from ..text import printable
from .parts import Block, Bullets, CommandLine, Facts, Grid, Heading, Outcome

_LEAST_WIDTH = 80  # Squeezing a grid would split its numbers.
_MOST_PROSE_WIDTH = 100
_FACT_LABEL_WIDTH = len("EV per round")  # So that a report's lists of facts line up
_ROW_LABEL_WIDTH = 5
_CELL_WIDTH = 4
_CHART_GAP = 4


def print_blocks(blocks: Sequence[Block]) -> None:
    console = _console(sys.stdout)
    console.print(_draw_all(blocks, console), soft_wrap=True)


def plain_text(blocks: Sequence[Block]) -> str:
    return _draw_all(blocks, _console(io.StringIO())).plain


def _console(stream: TextIO) -> Console:
    """Make a console that prints text as it is, since it may come from a user's file."""
    console = Console(file=stream, markup=False, emoji=False, highlight=False, force_jupyter=False)
    console.width = max(console.width, _LEAST_WIDTH)
    return console


def _draw_all(blocks: Sequence[Block], console: Console) -> Text:
    """Draw the blocks with a blank line between them, but for none under a heading."""
    lines: list[Text] = []
    follows_heading = True
    for block in blocks:
        if not follows_heading:
            lines.append(Text())
        lines += _draw(block, console)
        follows_heading = isinstance(block, Heading)
    for line in lines:
        line.rstrip()
    return Text("\n").join(lines)


def _draw(block: Block, console: Console) -> Sequence[Text]:
    match block:
        case Heading(text):
            return _wrap(Text(printable(text), "bold underline"), console)
        case Outcome(passed, verdict, detail):
            style = "bold green" if passed else "bold red"
            return _wrap(Text.assemble((verdict, style), " ", printable(detail)), console)
        case Facts(values):
            rows = [(label.ljust(_FACT_LABEL_WIDTH), value) for label, value in values.items()]
            return _draw_grid(Grid(("", ""), rows, left=2), console)
        case Grid():
            return _draw_grid(block, console)
        case Bullets(items):
            rows = [("-", item) for item in items]
            return _draw_grid(Grid(("", ""), rows, left=2), console, gap=1)
        case CommandLine(text):
            return [Text(printable(text))]  # The terminal wraps it, so it can be copied whole.
        case Layout():
            return _render(_draw_chart(block, console.width), console)
        case _:
            return _wrap(Text(printable(block)), console)


def _wrap(text: Text, console: Console) -> list[Text]:
    return list(text.wrap(console, min(console.width, _MOST_PROSE_WIDTH), overflow="fold"))


def _render(drawing: RenderableType, console: Console) -> list[Text]:
    return [
        Text.assemble(*((segment.text, segment.style or "") for segment in line))
        for line in console.render_lines(drawing, pad=False)
    ]


def _draw_grid(grid: Grid, console: Console, gap: int = 2) -> list[Text]:
    """Pad the entries into columns. rich is slow at that, so it gets only grids that must wrap."""
    rows = [grid.header, *grid.rows] if grid.has_header else grid.rows
    texts = [[printable(str(entry)) for entry in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    gap_count = len(widths) - 1
    columns_of_figures = len(widths) - grid.left
    if columns_of_figures > 1 and sum(widths) + gap_count * gap > console.width:
        gap = 1
    if sum(widths) + gap_count * gap > console.width:
        return _render(_wrapping_table(grid, texts, gap), console)
    specs = [f"{'<' if place < grid.left else '>'}{width}" for place, width in enumerate(widths)]
    lines = [Text((" " * gap).join(map(format, row, specs))) for row in texts]
    if grid.has_header:
        lines[0].stylize("bold")
    return lines


def _wrapping_table(grid: Grid, texts: list[list[str]], gap: int) -> Table:
    table = Table.grid(padding=(0, gap))
    for place in range(len(grid.header)):
        table.add_column(justify="left" if place < grid.left else "right", overflow="fold")
    for place, row in enumerate(texts):
        table.add_row(*row, style="bold" if grid.has_header and place == 0 else None)
    return table


def _draw_chart(chart: Layout, width: int) -> Group:
    if len(chart.panels) > 1:
        panels = (text for panel in chart.panels for text in _draw_panel(chart, panel, width))
        plays = Text("\n\n").join(panels)
    else:
        plays = _side_by_side(chart.blocks, chart.columns, width)
    keys = [_draw_key(code, meaning) for code, meaning in chart.keys.items()]
    footer = [Text(printable(sentence)) for sentence in chart.footer]
    return Group(plays, "", Columns(keys, padding=(0, 2)), *footer)


def _draw_panel(chart: Layout, panel: Panel, width: int) -> Iterator[Text]:
    """Draw a panel under its title, in halves if it is too wide for the screen."""
    plays = _stack(chart.blocks_in(panel), panel.heads)
    halves = narrowed([panel])
    if len(halves) > 1 and _width_of(plays) > width:
        for half in halves:
            yield from _draw_panel(chart, half, width)
    else:
        yield Text.assemble((panel.title, "bold underline"), "\n", plays)


def _side_by_side(blocks: list[ChartBlock], heads: Sequence[str], width: int) -> RenderableType:
    """Put the soft totals and the pairs beside the rest, or under it if they do not fit."""
    hard, soft, pair, *added = blocks
    columns = [_stack([hard, *added], heads), _stack([soft, pair], heads)]
    if _CHART_GAP + sum(map(_width_of, columns)) > width:
        return _stack(blocks, heads)
    return Columns(columns, (0, _CHART_GAP))


def _width_of(plays: Text) -> int:
    header, _ = plays.plain.split("\n", 1)
    return len(header)


def _stack(blocks: list[ChartBlock], heads: Sequence[str]) -> Text:
    """Draw blocks one under another. They line up, so that `read_chart` can read the text back."""
    added_labels = [line.label for block in blocks if block.is_added for line in block.lines]
    label_width = max([_ROW_LABEL_WIDTH, *map(len, added_labels)])
    cell_width = max(_CELL_WIDTH, *(1 + len(code.with_marks) for code in codes_in(blocks)))
    return Text("\n\n").join(_draw_rows(block, heads, label_width, cell_width) for block in blocks)


def _draw_rows(block: ChartBlock, heads: Sequence[str], label_width: int, cell_width: int) -> Text:
    header = "".join(f" {head:{cell_width - 1}}" for head in heads)
    lines = [Text(f"{block.corner:{label_width}} {header}", style="bold")]
    for line in block.lines:
        label = line.label if block.is_added else line.short_label
        cells = (_draw_cell(code, cell_width) for code in line.codes)
        lines.append(Text.assemble((f"{label:{label_width}} ", "bold"), *cells))
    return Text("\n").join(lines)


def _draw_key(code: Code, meaning: str) -> Text:
    """Draw an entry of the legend. A mark may be on any play, so its sample has no colour."""
    sample, colours = _draw_cell(code, _CELL_WIDTH)
    return Text.assemble((sample, "" if code.marked else colours), f" {meaning}")


def _draw_cell(code: Code, width: int) -> tuple[str, str]:
    """Return a cell's text and its style."""
    fill, ink = UNDEALT_COLOURS if code.undealt else colours_of(code.play)
    return f" {code.with_marks:{width - 1}}", f"{ink} on {fill}"
