"""What any result says of itself, from its own settings and figures, in JSON and on the screen."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from ...tables import rules_of
from ...tables.lazy import xr
from ...tables.results.schema import LUCK_KEPT
from .screen import print_json, seed_of, single_figures

_STAMPS = ("format_version", "kind", "bjlab_version", LUCK_KEPT)


def fields_of(
    result: xr.Dataset, *, or_null: Collection[str] = (), without: Collection[str] = ()
) -> dict[str, Any]:
    """Its settings and its single figures. The keys `or_null` are there even if it lacks them."""
    fields = {str(name): value for name, value in result.attrs.items()} | single_figures(result)
    if "seed" in fields:
        fields["seed"] = seed_of(result)
    fields |= {name: None for name in or_null if name not in fields}
    return {name: value for name, value in fields.items() if name not in (*_STAMPS, *without)}


def print_result(result: xr.Dataset, **more: Any) -> None:
    print_json(rules_of(result), **fields_of(result) | more)


def records_as(result: xr.Dataset, keys: Mapping[str, str]) -> list[dict[str, Any]]:
    """A record for each item of one dimension. `keys` gives the variable that each key holds."""
    rows = zip(*(result[name].values.tolist() for name in keys.values()), strict=True)
    return [dict(zip(keys, row, strict=True)) for row in rows]


def heading(result: xr.Dataset) -> dict[str, str]:
    return {"Rules": str(rules_of(result))}
