"""The figure that results are drawn on, in the house style. Importing it imports matplotlib."""

import io
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from matplotlib import style
from matplotlib.figure import Figure

from .palette import GOLD, NAVY, RUST, SKY

_STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.prop_cycle": f"cycler(color={[NAVY, RUST, SKY, GOLD]})",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "grid.color": "#e4e4e4",
    "legend.frameon": False,
    "pdf.fonttype": 42,  # TrueType, so that text can be searched and copied
    "savefig.dpi": 150,
    "svg.hashsalt": "bjlab",  # With no date either, the same result gives the same bytes.
    "text.parse_math": False,
}
_DRAWING = threading.Lock()  # Matplotlib has one style for all threads.
_UNDATED = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


class ShownFigure(Figure):
    """A figure that a notebook shows, whether or not pyplot has been imported."""

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return figure_bytes(self, "png"), {"width": round(self.bbox.width)}


def figure_bytes(figure: Figure, file_format: str) -> bytes:
    """Save a figure as `png`, `svg` or `pdf`."""
    content = io.BytesIO()
    with house_style():
        figure.savefig(content, format=file_format, metadata=_UNDATED[file_format])
    return content.getvalue()


@contextmanager
def house_style() -> Iterator[None]:
    """Draw in our style, whatever the user's own settings of matplotlib."""
    with _DRAWING, style.context(["default", _STYLE]):
        yield
