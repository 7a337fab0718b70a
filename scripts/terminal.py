"""A command's standard streams, and the notes and progress that it shows while it works.

No name in a user's file can send the terminal a command. rich alone may do that, for its colours
and progress bars: it writes to the bare stream, and a report has cleaned its text by then.
"""

from __future__ import annotations

import codecs
import io
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

_IN_LETTERS = "bjlab.in_letters"  # The name of a handler of encoding errors
_SIGNS_IN_ASCII = {"±": "+/-", "×": "x"}
_FORECAST_SECONDS = 3  # How long work is timed before its length is forecast


@contextmanager
def printable_streams() -> Iterator[None]:
    """For the block, show control characters as a mark, and let any text be encoded."""
    codecs.register_error(_IN_LETTERS, _spell_in_letters)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=_IN_LETTERS)
    with (
        redirect_stdout(_PrintableStream(sys.stdout)),
        redirect_stderr(_PrintableStream(sys.stderr)),
    ):
        yield


class _PrintableStream:
    """A text stream that cleans what is written to it."""

    def __init__(self, stream: Any) -> None:
        self.stream = stream

    def write(self, text: str) -> int:
        return self.stream.write(_clean(text))

    def flush(self) -> None:
        self.stream.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)

    @property
    def rich_proxied_file(self) -> Any:
        """The bare stream. A rich console looks for this name, and writes there."""
        stream = self.stream
        while hasattr(stream, "rich_proxied_file"):
            stream = stream.rich_proxied_file
        return stream


def _clean(text: str) -> str:
    """Put a mark in place of each control character but the line break."""
    if text.replace("\n", "").isprintable():
        return text
    from ..tables.write.text import printable_lines  # It brings numpy, which help does without.

    return printable_lines(text)


def _spell_in_letters(error: Any) -> tuple[str, int]:
    """Stand in for what the encoding lacks, as when Windows redirects output: `Q♥` is `Qh`."""
    from ..tables.game.real_cards import SUIT_LETTERS, SUITS

    spellings = dict(zip(SUITS, SUIT_LETTERS, strict=True)) | _SIGNS_IN_ASCII
    signs = error.object[error.start : error.end]
    return "".join(spellings.get(sign, "?") for sign in signs), error.end


def note(message: str) -> None:
    print(message, file=sys.stderr)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Yield a function that takes the share of the work done. Only a terminal shows the bar."""
    from rich.console import Console  # Here, as the list of commands needs none of this

    console = Console(stderr=True, markup=False, emoji=False, highlight=False)
    forecast = _Forecast()
    if not console.is_terminal:
        yield forecast.update
        return
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    parts = TextColumn(label), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    # rich replaces the streams with ones that obey escape codes, so they are wrapped again.
    with Progress(*parts, console=console, transient=True) as bar, printable_streams():
        task = bar.add_task(label, total=None)  # It pulses while any kernels compile.

        def update(share: float) -> None:
            bar.update(task, completed=share, total=1)
            forecast.update(share)

        yield update


def _long_wait_in_words(seconds: float) -> str | None:
    """Say how long a wait is, if it is two minutes or more."""
    for unit, length in {"years": 31_557_600, "days": 86_400, "hours": 3600, "minutes": 60}.items():
        if seconds >= 2 * length:
            return f"about {seconds / length:,.0f} {unit}"
    return None


class _Forecast:
    """Says once, from the pace of its first seconds, that some work will take long."""

    def __init__(self) -> None:
        self._start: tuple[float, float] | None = None  # The time and the share, once under way
        self._has_warned = False

    def update(self, share: float) -> None:
        now = time.monotonic()
        if self._start is None:
            self._start = (now, share) if share > 0 else None  # At 0, it may be compiling.
            return
        start_time, start_share = self._start
        if self._has_warned or now - start_time < _FORECAST_SECONDS or share <= start_share:
            return
        seconds_left = (now - start_time) * (1 - share) / (share - start_share)
        if wait := _long_wait_in_words(seconds_left):
            note(f"Estimate: this will take {wait}. Ctrl-C stops it.")
            self._has_warned = True
