"""Charts as people save them."""

from ..chart import Chart
from ..files import PathLike
from ..rules import Rules
from ..store import load


def read_chart(path: PathLike, rules: Rules | None = None) -> Chart:
    return Chart(load(path).play)


def stored_rules(path: PathLike) -> Rules | None:
    from ..schema import rules_of

    return rules_of(load(path))
