"""A sheet as Markdown."""

from ..text import markdown_text, printable
from .parts import Block, Command, Phrases, Sheet, Table


def markdown(sheet: Sheet) -> bytes:
    paragraphs = [f"# {sheet.title}", f"`{sheet.subtitle}`"]
    for title, blocks in sheet.sections:
        paragraphs += [f"## {markdown_text(title)}", *map(_block, blocks)]
    return ("\n\n".join(paragraphs) + "\n").encode()


def _block(block: Block) -> str:
    match block:
        case Table():
            return _table(block)
        case Phrases(items):
            return "\n".join(f"- {markdown_text(item)}" for item in items)
        case Command(line):
            return f"    {printable(line)}"
        case _:
            return markdown_text(block)


def _table(table: Table) -> str:
    head, *rows = (list(map(markdown_text, row)) for row in (table.header, *table.rows))
    first, *rest = (max(3, *map(len, column)) for column in zip(head, *rows, strict=True))
    alignment = ["-" * first, *(":".rjust(width, "-") for width in rest)]
    padded = ([a.ljust(first), *map(str.rjust, b, rest)] for a, *b in (head, alignment, *rows))
    return "\n".join(f"| {' | '.join(cells)} |" for cells in padded)
