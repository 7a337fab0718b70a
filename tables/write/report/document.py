"""`Report`, and the base of those results that are records and not datasets."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeGuard

from ...errors import note_unused
from .parts import Block, Grid, cut_to_top


@dataclass(frozen=True, repr=False)
class Report:
    """What bjlab says of a result. Print it, show it in a notebook, or `export` it.

    Attributes:
        title: What a file is headed with. A screen starts at the first block.
        blocks: The sentences, grids and charts, with the answer first.
        footer: What stands at the foot of each page of a PDF, after the title.
        tab: The name of a workbook's one worksheet.
    """

    title: str
    blocks: Sequence[Block]
    footer: str = ""
    tab: str = "Report"

    def with_top(self, top: int) -> "Report":
        """Return this report with `top` rows shown of each ranked list."""
        note_unused("there is no list to shorten", top=not any(map(_is_ranked, self.blocks)))
        blocks = [replace(block, top=top) if _is_ranked(block) else block for block in self.blocks]
        return replace(self, blocks=blocks)

    # Each medium is imported when it is used, since each brings a library of its own.

    def show(self) -> None:
        """Print it, in colour if the output is a terminal."""
        from .terminal import print_blocks

        print_blocks(self._shown)

    def __repr__(self) -> str:
        from .terminal import plain_text

        return plain_text(self._shown)

    def _repr_html_(self) -> str:
        from ..templates import template

        return template("notebook.html").render(blocks=self._shown)

    def to_markdown(self) -> str:
        """Return it as Markdown, such as a CI job's summary takes."""
        from .markdown import markdown

        return markdown(self.title, self._shown)

    def to_pdf(self) -> bytes:
        """Return it as the bytes of a PDF."""
        from .pdf import pdf

        return pdf(self.title, self._shown, self.footer)

    def to_workbook(self) -> bytes:
        """Return it as the bytes of an xlsx file."""
        from .workbook import workbook

        return workbook(self.title, self._shown, self.tab)

    @property
    def _shown(self) -> list[Block]:
        return list(cut_to_top(self.blocks))


def _is_ranked(block: Block) -> TypeGuard[Grid]:
    return isinstance(block, Grid) and block.top is not None


def has_failed(result: object) -> bool:
    """Tell whether a result, be it a record or a dataset, is a test that did not pass."""
    passed = getattr(result, "passed", None)
    return passed is not None and not passed


class Record(ABC):
    """A result that is too small to be a dataset, such as the advice on one hand."""

    @abstractmethod
    def report(self) -> Report:
        """Describe it, as its command does."""

    @abstractmethod
    def json_fields(self) -> dict[str, Any]:
        """Return what its command prints for `--json`."""

    def __bool__(self) -> bool:
        """Be false only as a test that failed, so that a record can be asserted."""
        return not has_failed(self)

    def _repr_html_(self) -> str:
        return self.report()._repr_html_()
