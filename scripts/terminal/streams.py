"""The standard streams, through which all of a command's text passes, however it is printed.

No name in a user's file can send the terminal a command. rich alone may do that, for its colours
and progress bars: it writes to the bare stream, once `screen.console` has cleaned its text.
"""

from __future__ import annotations

import codecs
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

_IN_LETTERS = "bjlab.in_letters"  # The name of a handler of encoding errors
_SIGNS_IN_ASCII = {"±": "+/-", "×": "x"}


@contextmanager
def printable_streams() -> Iterator[None]:
    """Within this, control characters are shown as a mark, and any text can be encoded."""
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
    def __init__(self, stream: Any) -> None:
        self.stream = stream

    def write(self, text: str) -> int:
        return self.stream.write(clean(text))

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


def clean(text: str) -> str:
    """Text with a mark in place of each control character but the line break."""
    if text.replace("\n", "").isprintable():
        return text
    from ...tables.write.text import printable_lines  # It brings numpy, which help does without.

    return printable_lines(text)


def _spell_in_letters(error: Any) -> tuple[str, int]:
    """Stand in for what the encoding lacks, as when Windows redirects output: `Q♥` is `Qh`."""
    from ...tables.game.real_cards import SUIT_LETTERS, SUITS

    spellings = dict(zip(SUITS, SUIT_LETTERS, strict=True)) | _SIGNS_IN_ASCII
    signs = error.object[error.start : error.end]
    return "".join(spellings.get(sign, "?") for sign in signs), error.end
