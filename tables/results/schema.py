"""Kinds of dataset. Each declares its variables once; building and validating both read that."""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from numbers import Integral, Real
from typing import Any

import numpy as np

from ..errors import InputError, a_kind_of
from ..game.actions import ACTION_NAMES
from ..game.rules import Rules, rules_from_json, rules_to_json
from ..lazy import xr
from ..strategy.cells import HANDS, UPCARDS, columns_of, hands_of, in_row_order
from ..strategy.chart import chart_with_rows

FORMAT_VERSION = 4
LUCK_KEPT = "luck_kept"  # An attribute of a table whose trials were not adjusted for luck
ELSE_ON_TWO_CARDS = "else_on_two_cards"  # An attribute of a table that has no three-card cells
MAX_CONFIDENCE = 0.999999

# Dimensions that have these labels in every dataset, unless its rules call for others
LABELS = {"hand": HANDS, "upcard": UPCARDS, "action": ACTION_NAMES}

_DTYPE_KINDS = {float: "f", int: "iu", bool: "b", str: "UO"}
_SHARES = {"confidence": MAX_CONFIDENCE, "precision": 1, "tolerance": 1}  # The most of each


@cache
def version() -> str:
    from importlib import metadata

    return metadata.version("bjlab")


@dataclass(frozen=True)
class Variable:
    dims: tuple[str, ...]
    description: str
    dtype: type = float


@dataclass(frozen=True)
class Kind:
    name: str
    variables: Mapping[str, Variable]
    settings: tuple[str, ...] = ()  # Attributes that every dataset of the kind has
    stacked: bool = False  # Whether the variables may have further dimensions in front
    labels: Mapping[str, Sequence[str]] = field(default_factory=dict)  # Of its own dimensions
    is_verdict: bool = False  # Whether a dataset's truth is that of its variable `passed`
    has_added_rows: bool = False  # Whether its hands are all the rows of its game's chart
    optional: Mapping[str, Variable] = field(default_factory=dict)  # What only some datasets have

    def build(
        self,
        rules: Rules | xr.DataArray,
        data: Mapping[str, Any],
        *,
        coords: Mapping[str, Any] | None = None,
        **attrs: str | float | None,
    ) -> xr.Dataset:
        """A dataset of this kind. `coords` labels the dimensions that `LABELS` does not.

        A stacked kind takes an array of rules as JSON, whose dimensions go in front of the rest.
        An optional variable is kept if `data` has it.
        Attributes that are None are left out, since NetCDF cannot hold them.
        """
        games = xr.Variable((), rules_to_json(rules)) if isinstance(rules, Rules) else rules
        declared = self._declared(data)
        variables = {
            name: (
                games.dims + v.dims,
                np.asarray(data[name], v.dtype),
                {"long_name": v.description},
            )
            for name, v in declared.items()
        }
        dims = dict.fromkeys(dim for v in declared.values() for dim in v.dims)
        usual = LABELS | {"upcard": _columns_of_games(games)}
        labels = {dim: np.array(usual[dim]) for dim in dims if dim in usual}
        known = {name: storable(name, value) for name, value in attrs.items() if value is not None}
        return self._dataset_class(
            variables,
            coords={**labels, **(coords or {}), "rules": games},
            attrs={
                "format_version": FORMAT_VERSION,
                "kind": self.name,
                "bjlab_version": version(),
                **known,
            },
        )

    def checked(self, dataset: xr.Dataset) -> xr.Dataset:
        """The dataset in its usual order, if it has the variables and labels of this kind."""
        actual = kind_of(dataset)
        if self.has_added_rows and actual == self.name:
            dataset = _without_empty_columns(dataset)
        dataset = self._with_empties_typed(self._in_usual_order(dataset))
        if fault := next(self._faults(dataset), None):
            if actual == "sweep" and self.name == "table" and "rules" in dataset:
                raise InputError("this is a sweep of many games: select one, with .sel in Python")
            if actual not in ("", self.name) and "rules" in dataset:
                raise InputError(f"a dataset of kind {self.name!r} is needed, not {actual!r}")
            raise InputError(f"not a whole {self.name} dataset: {fault}")
        if not self.stacked:
            rules = rules_of(dataset)
            if self.has_added_rows:
                dataset = _in_rows_of(rules, dataset)
            if "play" in self.variables and dataset["play"].dims == ("hand", "upcard"):
                hands, columns = (dataset[dim].values.tolist() for dim in ("hand", "upcard"))
                chart_with_rows(hands, dataset["play"].values, columns)
        if self.is_verdict:
            return self._dataset_class(dataset.data_vars, dataset.coords, dataset.attrs)
        return dataset

    def _declared(self, present: Container[str]) -> dict[str, Variable]:
        """All its variables, but of the optional ones only those that are present."""
        return {**self.variables, **{n: v for n, v in self.optional.items() if n in present}}

    @property
    def _dataset_class(self) -> type[xr.Dataset]:
        from .verdict import Verdict

        return Verdict if self.is_verdict else xr.Dataset

    def _in_usual_order(self, dataset: xr.Dataset) -> xr.Dataset:
        """Undo any sorting or transposing, so that arrays can be read by position."""
        variables = self._declared(dataset)
        own = {dim for variable in variables.values() for dim in variable.dims}
        for dim in own & dataset.indexes.keys():
            usual = self.labels.get(dim) or _usual_labels(dataset, dim)
            order = _usual_order(dataset[dim].values, usual)
            if (np.diff(order) < 0).any():
                dataset = dataset.isel({dim: order})
        games = dataset["rules"].dims if "rules" in dataset.variables else ()
        for name, variable in variables.items():
            dims, found = games + variable.dims, dataset.variables.get(name)
            if found is not None and found.dims != dims and set(found.dims) == set(dims):
                dataset = dataset.assign({name: found.transpose(*dims)})
        return dataset

    def _with_empties_typed(self, dataset: xr.Dataset) -> xr.Dataset:
        """xarray stores an empty array of text as one of floats."""
        for name, variable in self.variables.items():
            if variable.dtype is str and name in dataset and not dataset[name].size:
                dataset = dataset.assign({name: dataset[name].astype(str)})
        return dataset

    def _faults(self, dataset: xr.Dataset) -> Iterator[str]:
        if "rules" not in dataset.variables:
            yield "it has no rules (selecting with drop=True drops them)"
        for name, variable in self._declared(dataset).items():
            if name not in dataset:
                yield f"it has no variable {name!r}"
            dims = dataset[name].dims
            own = dims[len(dims) - len(variable.dims) :] if self.stacked else dims
            if own != variable.dims:
                yield f"{name!r} has the dimensions {dims}, not {variable.dims}"
            if dataset[name].dtype.kind not in _DTYPE_KINDS[variable.dtype]:
                yield f"{name!r} holds {dataset[name].dtype}, not {variable.dtype.__name__}"
            for dim in LABELS.keys() & variable.dims:
                if tuple(dataset[dim].values) != _usual_labels(dataset, dim):
                    yield f"{dim!r} does not have each of its usual labels once"
        for name in self.settings:
            value = dataset.attrs.get(name)
            if value is None:
                yield f"it has no attribute {name!r}"
            if name in _SHARES and not (
                isinstance(value, Real) and 0 <= float(value) <= _SHARES[name]
            ):
                yield f"its {name} is {value!r}, and not from 0 to {_SHARES[name]}"


def storable(name: str, value: str | float) -> str | float:
    """An attribute as NetCDF holds it, which has neither fractions nor integers as big as seeds."""
    if name == "seed" or isinstance(value, str):
        return str(value)
    return int(value) if isinstance(value, Integral) else float(value)


def _in_rows_of(rules: Rules, table: xr.Dataset) -> xr.Dataset:
    """The table with just its game's rows. One from a sweep is empty in those of other games."""
    wanted, found = hands_of(rules), table["hand"].values.tolist()
    if missing := [hand for hand in wanted if hand not in found]:
        raise InputError(f"not a whole table: it has no row {missing[0]!r}, which {rules} needs")
    if len(found) == len(wanted):
        return table
    for hand, plays in zip(found, table["play"].values, strict=True):
        if hand not in wanted and any(plays):
            raise InputError(f"the table has plays for {hand!r}, which is no row of {rules}")
    return table.sel(hand=list(wanted))


def _without_empty_columns(table: xr.Dataset) -> xr.Dataset:
    """One game of a sweep is empty in the columns of the others."""
    if not ({"rules", "upcard", "play"} <= table.variables.keys() and "upcard" in table.play.dims):
        return table
    foreign = table.upcard[~table.upcard.isin(_columns_of_games(table["rules"]))]
    is_empty = foreign.size and (table.play.sel(upcard=foreign) == "").all()
    return table.drop_sel(upcard=foreign) if is_empty else table


def _columns_of_games(games: xr.DataArray | xr.Variable) -> tuple[str, ...]:
    """Those of all the games, whose rules are JSON. It names a hole card only if that is seen."""
    seen = (text if "hole_card" in str(text) else "" for text in games.values.ravel().tolist())
    each = (columns_of(rules_from_json(text)) if text else UPCARDS for text in dict.fromkeys(seen))
    return tuple(dict.fromkeys(column for columns in each for column in columns))


def _usual_labels(dataset: xr.Dataset, dim: str) -> Sequence[str] | None:
    """The hands go on with any rows that the game adds, and the upcards are its columns."""
    if dim == "upcard" and "rules" in dataset.variables:
        return _columns_of_games(dataset["rules"])
    return in_row_order(dataset[dim].values.tolist()) if dim == "hand" else LABELS.get(dim)


def _usual_order(labels: np.ndarray, usual: Sequence[str] | None) -> np.ndarray:
    """The places of the labels, taken in their `usual` order and then the rest. Numbers rise."""
    if usual is None:
        return (
            labels.argsort(kind="stable") if labels.dtype.kind in "iuf" else np.arange(len(labels))
        )
    ranks = [usual.index(label) if label in usual else len(usual) for label in labels.tolist()]
    return np.argsort(ranks, kind="stable")


def kind_of(dataset: xr.Dataset) -> str:
    """The name of its kind. One game selected from a sweep is a table."""
    _refuse_other_than_dataset(dataset)
    kind = str(dataset.attrs.get("kind", ""))
    return "table" if kind == "sweep" and "rules" in dataset and not dataset["rules"].ndim else kind


def rules_of(dataset: xr.Dataset) -> Rules:
    """The rules of the one game that a result describes.

    Args:
        dataset: A result, or one of its variables.

    Returns:
        The rules that it was made under.

    Raises:
        InputError: If it is no dataset, has lost its rules, or is a sweep of many games.

    Example:
        >>> from bjlab.solver import bust_odds
        >>> rules_of(bust_odds(Rules(decks=6))).decks
        6
    """
    if not hasattr(dataset, "coords"):
        _refuse_other_than_dataset(dataset)
    rules = getattr(dataset, "variables", dataset.coords).get("rules")
    if rules is None or rules.ndim:
        raise InputError("the dataset does not hold the rules of one game")
    return rules_from_json(rules.item())


def _refuse_other_than_dataset(dataset: object) -> None:
    if not hasattr(dataset, "data_vars"):
        raise InputError(f"a dataset is needed, as `load` gives, not {a_kind_of(dataset)}")
