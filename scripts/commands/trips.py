"""`bjlab trip`."""

from typing import Annotated

from cyclopts import Parameter

from ...solver import trip
from ..deriving import Command
from ..options import Number
from .counting import NO_SYSTEM, Indices, RampText

command = Command(
    trip,
    kind="trip",
    working="Playing trips",
    types={
        "unit": Annotated[Number | None, Parameter(alias="--bet")],
        "ramp": RampText | None,
        "indices": Indices,
    },
    groups={"system": NO_SYSTEM},
    sheets=("indices", "strategy"),
)
