"""`bjlab cell`."""

from ...solver import simulate_cell
from ..deriving import Command

command = Command(simulate_cell, kind="cell", working="Trying", positional=["hand", "upcard"])
