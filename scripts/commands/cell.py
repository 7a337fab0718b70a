"""`bjlab cell`."""

from ...solver import simulate_cell
from ..deriving import Command
from .hand import split_at_upcard

command = Command(
    simulate_cell,
    kind="cell",
    working="Trying",
    positional=["hand", "upcard"],
    split_words=split_at_upcard,
)
