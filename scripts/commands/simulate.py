"""`bjlab simulate`."""

from ...solver import simulate
from ..deriving import Command

command = Command(simulate, kind="shoes")
