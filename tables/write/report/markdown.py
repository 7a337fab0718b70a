"""A report as Markdown."""

from collections.abc import Sequence

from ..text import markdown_text, printable
from .parts import Block, Bullets, CommandLine, Facts, Grid, Heading, Outcome, charts_as_grids

_NARROWEST = 3  # Dashes under a column's title


def markdown(title: str, blocks: Sequence[Block]) -> str:
    """Write the blocks under the title."""
    paragraphs = [f"# {markdown_text(title)}", *map(_draw, charts_as_grids(blocks))]
    return "\n\n".join(paragraphs) + "\n"


def _draw(block: Block) -> str:
    match block:
        case Heading(text):
            return f"## {markdown_text(text)}"
        case Outcome(_, verdict, detail):
            return f"**{markdown_text(verdict)}** {markdown_text(detail)}".rstrip()
        case Facts(values):
            return "\n".join(
                f"- **{markdown_text(label)}:** {markdown_text(str(value))}"
                for label, value in values.items()
            )
        case Grid():
            return _draw_grid(block)
        case Bullets(items):
            return "\n".join(f"- {markdown_text(item)}" for item in items)
        case CommandLine(text):
            return f"    {printable(text)}"
        case _:
            return markdown_text(str(block))


def _draw_grid(grid: Grid) -> str:
    """Pad the columns, so that the source can be read as well as the page."""
    columns = []
    for place, entries in enumerate(zip(grid.header, *grid.rows, strict=True)):
        texts = [markdown_text(str(entry)) for entry in entries]
        width = max(_NARROWEST, *map(len, texts))
        if place < grid.left:
            padded = [text.ljust(width) for text in texts]
            rule = "-" * width
        else:
            padded = [text.rjust(width) for text in texts]
            rule = ":".rjust(width, "-")
        columns.append([padded[0], rule, *padded[1:]])
    return "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns, strict=True))
