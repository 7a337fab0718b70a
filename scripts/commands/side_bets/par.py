"""`bjlab par`."""

from typing import Annotated

from cyclopts import Parameter

from ....solver.side_bets.par_sheet import par_sheet
from ...deriving import Command

_Sides = Annotated[tuple[str, ...], Parameter(name="--side", metavar="NAME", show_default=False)]

command = Command(par_sheet, kind="par", types={"side_bets": _Sides})
