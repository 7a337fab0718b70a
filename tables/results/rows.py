"""A dataset as plain rows and fields, for its report, its CSV and its JSON."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from ..lazy import pd, xr
from .schema import LUCK_KEPT


def rows_along(result: xr.Dataset, dim: str) -> pd.DataFrame:
    """Tabulate the variables that lie along one dimension, with any label first."""
    names = [name for name in (*result.coords, *result.data_vars) if result[name].dims == (dim,)]
    return pd.DataFrame({name: result[name].values for name in names})


def records(result: xr.Dataset, dim: str) -> list[dict[Any, Any]]:
    """Make a record for each item of one dimension, from the variables that lie along it."""
    return rows_along(result, dim).to_dict("records")


def signed(count: float) -> str:
    """Write a number with its sign, unless it is zero: `+2`, `0` or `-1`."""
    return f"{count:+g}" if count else "0"


_STAMPS = ("format_version", "kind", "bjlab_version", LUCK_KEPT)


def fields_of(
    result: xr.Dataset, *, or_null: Collection[str] = (), without: Collection[str] = ()
) -> dict[str, Any]:
    """Collect a result's settings, and its variables that have no dimension.

    The keys in `or_null` are there even if the result lacks them.
    """
    fields = {str(name): value for name, value in result.attrs.items()}
    fields |= {str(name): value.item() for name, value in result.items() if not value.dims}
    if "seed" in fields:
        fields["seed"] = seed_of(result)
    fields |= {name: None for name in or_null if name not in fields}
    return {name: value for name, value in fields.items() if name not in (*_STAMPS, *without)}


def seed_of(result: xr.Dataset) -> int | None:
    """Return the seed, which is stored as text. An exact result has none."""
    seed = str(result.attrs.get("seed"))
    return int(seed) if seed.isdecimal() else None


def records_as(result: xr.Dataset, variable_of_key: Mapping[str, str]) -> list[dict[str, Any]]:
    """Make a record for each item of one dimension, from chosen variables under new keys."""
    columns = (result[name].values.tolist() for name in variable_of_key.values())
    return [dict(zip(variable_of_key, row, strict=True)) for row in zip(*columns, strict=True)]
