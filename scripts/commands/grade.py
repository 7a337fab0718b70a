"""`bjlab grade`."""

from typing import Annotated

from cyclopts import Parameter

from ...solver import grade
from ..deriving import Command

command = Command(
    grade,
    positional=["strategy"],
    types={"strategy": Annotated[str, Parameter(name="FILE")]},
    ranks="mistakes",
)
