"""What a result's attributes record of a counter: the count, the indices, and any wonging."""

from __future__ import annotations

from typing import Any

from ..errors import InputError
from ..game.rules import Rules
from ..lazy import xr
from ..strategy.counting import Counted, CountingSystem, Index, Wonging
from ..strategy.counting.indices import insurable_upcards
from ..strategy.counting.systems import BY_SHOE, FROM_SHOE, in_shoe
from .schema import rules_of

WONGING = ("enter", "leave", "walk")
INDEX_LIST = "index_list"  # As in `hard 16,10,0,S,H;hard 12,2,3,S,H`
OWN_STRATEGY = "own_strategy"  # It is there if the indices changed another strategy than basic.
FOR_BJLAB = (FROM_SHOE, INDEX_LIST, OWN_STRATEGY)  # They let a later command play the same way.
OF_THE_PLAYER = ("indices", "insurance", INDEX_LIST, OWN_STRATEGY, *WONGING)


def system_settings(system: CountingSystem, rules: Rules) -> dict[str, Any]:
    settled = in_shoe(system, rules)
    left_open = ",".join(name for name in BY_SHOE if getattr(system, name) is None)
    return settled.settings | {FROM_SHOE: left_open or None}


def counter_settings(
    counted: Counted, rules: Rules, wonging: Wonging | None, *, is_basic: bool
) -> dict[str, Any]:
    listed = ";".join(",".join(map(str, index)) for index in counted.indices)
    settings = {
        "indices": len(counted.indices),
        INDEX_LIST: listed or None,
        OWN_STRATEGY: None if is_basic else 1,
        "insurance": counted.insurance if insurable_upcards(rules) else None,
    }
    if wonging:
        walk = None if wonging.leave is None else wonging.walk
        settings |= vars(wonging) | {"walk": walk}
    return settings | system_settings(counted.system, rules)


def system_in(result: xr.Dataset) -> CountingSystem:
    return CountingSystem.recorded_in(result.attrs)


def count_in_words(result: xr.Dataset) -> str:
    return system_in(result).describe(rules_of(result))


def indices_in(result: xr.Dataset) -> tuple[Index, ...]:
    """The indices that a run was played by, if it lists them."""
    listed = str(result.attrs.get(INDEX_LIST, ""))
    rows = [row.split(",") for row in listed.split(";") if row]
    try:
        return tuple(Index(hand, up, int(at), play, below) for hand, up, at, play, below in rows)
    except ValueError:
        raise InputError(f"its {INDEX_LIST} is no list of indices; make it again") from None
