"""What any result says of itself, from its own settings and figures, in JSON and on the screen."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from ...tables import CountingSystem, rules_of
from ...tables.counting.kinds import FOR_BJLAB, count_in_words, system_in
from ...tables.counting.systems import in_shoe
from ...tables.lazy import xr
from ...tables.results.rows import signed
from ...tables.results.schema import LUCK_KEPT
from ...tables.strategy.insurance import insurance_pays
from ...tables.write.labels import short_percent
from .screen import print_json, seed_of, single_figures

_STAMPS = ("format_version", "kind", "bjlab_version", LUCK_KEPT, *FOR_BJLAB)


def fields_of(
    result: xr.Dataset, *, or_null: Collection[str] = (), without: Collection[str] = ()
) -> dict[str, Any]:
    """Its settings and its single figures. The keys `or_null` are there even if it lacks them."""
    fields = {str(name): value for name, value in result.attrs.items()} | single_figures(result)
    if "seed" in fields:
        fields["seed"] = seed_of(result)
    if "tags" in fields:
        fields |= _system_fields(result)
    fields |= {name: None for name in or_null if name not in fields}
    return {name: value for name, value in fields.items() if name not in (*_STAMPS, *without)}


def _system_fields(result: xr.Dataset) -> dict[str, Any]:
    """Of several games, what the system leaves to each one's shoe is None."""
    if result["rules"].ndim:
        return vars(CountingSystem.recorded_in(result.attrs))
    return vars(in_shoe(system_in(result), rules_of(result)))


def print_result(result: xr.Dataset, **more: Any) -> None:
    print_json(rules_of(result), **fields_of(result) | more)


def records_as(result: xr.Dataset, keys: Mapping[str, str]) -> list[dict[str, Any]]:
    """A record for each item of one dimension. `keys` gives the variable that each key holds."""
    rows = zip(*(result[name].values.tolist() for name in keys.values()), strict=True)
    return [dict(zip(keys, row, strict=True)) for row in rows]


def heading(result: xr.Dataset) -> dict[str, str]:
    """Its rules, and how it counts if it does."""
    lines = {"Rules": str(rules_of(result))}
    if "tags" in result.attrs:
        lines["Count"] = count_in_words(result)
    return lines


def dealing(result: xr.Dataset) -> str:
    per_shoe = result.attrs.get("rounds_per_shoe")
    cut = f"{per_shoe:,} a shoe" if per_shoe else f"{short_percent(result.penetration)} penetration"
    return f"{cut}, seed {result.attrs['seed']}"


def play_of(result: xr.Dataset, strategy: str) -> str:
    """The strategy, with any insurance, and how a counter departs from it."""
    if "indices" not in result.attrs:
        insures = insurance_pays(rules_of(result))
        return f"{strategy}, insuring when the cards seen favour it" if insures else strategy
    insurance, number = result.attrs.get("insurance"), result.attrs["indices"]
    insured = "no insurance" if insurance is None else f"insurance from {signed(insurance)}"
    indices = "1 index" if number == 1 else f"{number or 'no'} indices"
    return f"{strategy}, {indices}, {insured}"


def between_spots(result: xr.Dataset, name: str, score: float) -> dict[str, str]:
    """The line for the covariance, if the result has one by this name."""
    if name not in result:
        return {}
    reach = score * result[f"{name}_stderr"].item()
    interval = f"± {reach:.4f}" if reach > 0 else "(too few shoes for an interval)"
    return {"Covariance": f"{result[name].item():.4f} {interval} between two spots"}
