"""What every command prints with. Results go to standard output, and the rest to standard error."""

from __future__ import annotations

import json
import math
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from rich.console import (
    Console,
    ConsoleOptions,
    ConsoleRenderable,
    Group,
    RenderableType,
    RenderHook,
    RenderResult,
)
from rich.segment import Segment
from rich.table import Table
from rich.text import Text

from ...tables import Rules
from ...tables.lazy import xr
from .streams import clean, printable_streams

LEAST_WIDTH = 80  # Squeezing a table would split its numbers.
_FORECAST_SECONDS = 3


def console(*, stderr: bool = False) -> Console:
    """Text is printed as it is, since it may come from a user's file."""
    screen = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    screen.push_render_hook(_PrintableHook())
    return screen


class _PrintableHook(RenderHook):
    """Cleans the text that a rich console prints, and leaves its styles."""

    def process_renderables(self, renderables: list[ConsoleRenderable]) -> list[ConsoleRenderable]:
        return [_PrintableRenderable(renderable) for renderable in renderables]


@dataclass
class _PrintableRenderable:
    renderable: ConsoleRenderable

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for segment in console.render(self.renderable, options):
            yield segment if segment.control else segment._replace(text=clean(segment.text))


def show(*items: RenderableType) -> None:
    """Print each item on its own line. An empty string gives a blank line."""
    screen = console()
    screen.width = max(screen.width, LEAST_WIDTH)
    lines = map(_trimmed, screen.render_lines(Group(*items), pad=False))
    screen.print(Text("\n").join(lines), soft_wrap=True)


def _trimmed(line: list[Segment]) -> Text:
    """Without the spaces that pad a table's last column."""
    text = Text.assemble(*((segment.text, segment.style or "") for segment in line))
    text.rstrip()
    return text


def note(message: str) -> None:
    print(message, file=sys.stderr)


def columns(
    header: Sequence[str], rows: Iterable[Sequence[RenderableType]], left: int = 1
) -> Table:
    """A plain table. The first `left` columns are aligned left, and the rest right."""
    table = Table(box=None, pad_edge=False, show_header=any(header), header_style="bold")
    for place, title in enumerate(header):
        table.add_column(title, justify="left" if place < left else "right", overflow="fold")
    for row in rows:
        table.add_row(*row)
    return table


def facts(items: Mapping[str, RenderableType]) -> Table:
    """Labels, each with its value beside it."""
    table = columns(("", ""), items.items(), left=2)
    table.columns[0].min_width = len("EV per round")  # So that several such tables line up
    return table


def seed_of(result: Any) -> int | None:
    """A dataset's seed. An exact result has none."""
    seed = str(result.attrs.get("seed"))
    return int(seed) if seed.isdecimal() else None


def single_figures(result: xr.Dataset) -> dict[str, Any]:
    """The variables that have no dimension."""
    return {str(name): value.item() for name, value in result.items() if not value.dims}


def print_json(rules: Rules, **fields: Any) -> None:
    print(json.dumps(_strict({"rules": rules.to_dict(), **fields}), indent=2, allow_nan=False))


def _strict(value: Any) -> Any:
    """Plain Python values, with None for the numbers that JSON lacks."""
    if isinstance(value, dict):
        return {str(key): _strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(item) for item in value]
    if hasattr(value, "__array__"):
        return _strict(np.asarray(value).tolist())
    return None if isinstance(value, float) and not math.isfinite(value) else value


def time_left_in_words(seconds: float) -> str | None:
    """Say how long a wait is, if it is two minutes or more."""
    for unit, length in {"years": 31_557_600, "days": 86_400, "hours": 3600, "minutes": 60}.items():
        if seconds >= 2 * length:
            return f"about {seconds / length:,.0f} {unit}"
    return None


class _Forecast:
    """Says once, from the pace of its first seconds, that some work will take long."""

    def __init__(self) -> None:
        self._start: tuple[float, float] | None = None  # The time and the share, once under way
        self._is_told = False

    def update(self, share: float) -> None:
        now = time.monotonic()
        if self._start is None:
            self._start = (now, share) if share > 0 else None  # Any compiling is then over.
            return
        start_time, start_share = self._start
        if self._is_told or now - start_time < _FORECAST_SECONDS or share <= start_share:
            return
        seconds_left = (now - start_time) * (1 - share) / (share - start_share)
        if wait := time_left_in_words(seconds_left):
            note(f"Estimate: this will take {wait}. Ctrl-C stops it.")
            self._is_told = True


@contextmanager
def progress_bar(label: str) -> Iterator[Any]:
    """A function to tell the share that is done. The bar is shown only on a terminal."""
    screen = console(stderr=True)
    forecast = _Forecast()
    if not screen.is_terminal:
        yield forecast.update
        return
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    parts = TextColumn(label), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    # A bar puts its own streams in place, and they would obey the colour codes in a note.
    with Progress(*parts, console=screen, transient=True) as bar, printable_streams():
        task = bar.add_task(label, total=None)  # It pulses while any kernels compile.

        def update(share: float) -> None:
            bar.update(task, completed=share, total=1)
            forecast.update(share)

        yield update
