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

_DTYPE_KINDS = {float: "f", int: "iu", bool: "b", str: "UO"}  # As numpy's `dtype.kind` names them
_LARGEST_SETTING = {"confidence": MAX_CONFIDENCE, "precision": 1, "tolerance": 1}


@cache
def version() -> str:
    from importlib import metadata  # Slow to import

    return metadata.version("bjlab")


@dataclass(frozen=True)
class Variable:
    """The declaration of one variable. Its description is stored as its `long_name`."""

    dims: tuple[str, ...]
    description: str
    dtype: type = float


@dataclass(frozen=True)
class Kind:
    """One kind of result: what every dataset of that kind holds.

    Attributes:
        variables: Those that every dataset has.
        settings: The attributes that every dataset has.
        stacked: Whether it holds many games, whose dimensions go in front of each variable's.
        labels: The usual order of the labels of its dimensions, beyond those in `LABELS`.
        is_verdict: Whether a dataset's truth is that of its variable `passed`.
        has_added_rows: Whether its hands are all the rows of its game's chart, not only the 36.
        optional: The variables that only some datasets have.
    """

    name: str
    variables: Mapping[str, Variable]
    settings: tuple[str, ...] = ()
    stacked: bool = False
    labels: Mapping[str, Sequence[str]] = field(default_factory=dict)
    is_verdict: bool = False
    has_added_rows: bool = False
    optional: Mapping[str, Variable] = field(default_factory=dict)

    def build(
        self,
        rules: Rules | xr.DataArray,
        data: Mapping[str, Any],
        *,
        coords: Mapping[str, Any] | None = None,
        **attrs: str | float | None,
    ) -> xr.Dataset:
        """Label arrays as a dataset of this kind.

        Args:
            rules: The game. A stacked kind takes an array of games, each as JSON.
            data: Each variable's values. An optional variable is kept if it is here.
            coords: The labels of the dimensions that are not in `LABELS`.
            attrs: The settings. Those that are None are left out, since NetCDF cannot hold them.
        """
        games = xr.Variable((), rules_to_json(rules)) if isinstance(rules, Rules) else rules
        declared = self._declared_among(data)
        variables = {
            name: xr.Variable(
                games.dims + variable.dims,
                np.asarray(data[name], variable.dtype),
                {"long_name": variable.description},
            )
            for name, variable in declared.items()
        }
        usual_labels = LABELS | {"upcard": _columns_of_games(games)}
        labels = {
            dim: np.array(usual_labels[dim]) for dim in _dims_of(declared) if dim in usual_labels
        }
        stamps = {"format_version": FORMAT_VERSION, "kind": self.name, "bjlab_version": version()}
        settings = {key: storable(key, value) for key, value in attrs.items() if value is not None}
        return self._dataset_class(
            variables, coords={**labels, **(coords or {}), "rules": games}, attrs=stamps | settings
        )

    def checked(self, dataset: xr.Dataset) -> xr.Dataset:
        """Validate a dataset as being of this kind, and return it with its labels in order."""
        claimed_kind = kind_of(dataset)
        if self.has_added_rows and claimed_kind == self.name:
            dataset = _drop_other_games_columns(dataset)
        dataset = self._restore_order(dataset)
        dataset = self._restore_empty_text(dataset)
        if fault := next(self._find_faults(dataset), None):
            raise InputError(self._explain(fault, dataset))
        if not self.stacked:
            rules = rules_of(dataset)
            if self.has_added_rows:
                dataset = _drop_other_games_rows(dataset, rules)
            if "play" in self.variables and dataset["play"].dims == ("hand", "upcard"):
                _refuse_bad_plays(dataset["play"])
        if self.is_verdict:
            return self._dataset_class(dataset.data_vars, dataset.coords, dataset.attrs)
        return dataset

    def _explain(self, fault: str, dataset: xr.Dataset) -> str:
        """Word a refusal. If the dataset is of another kind, that is the cause to name."""
        claimed_kind = kind_of(dataset)
        if claimed_kind in ("", self.name) or "rules" not in dataset:
            return f"not a whole {self.name} dataset: {fault}"
        if claimed_kind == "sweep" and self.name == "table":
            return "this is a sweep of many games: select one, with .sel in Python"
        return f"a dataset of kind {self.name!r} is needed, not {claimed_kind!r}"

    def _declared_among(self, names: Container[str]) -> dict[str, Variable]:
        """Return the required variables, and the optional ones that are among `names`."""
        present = {name: variable for name, variable in self.optional.items() if name in names}
        return {**self.variables, **present}

    @property
    def _dataset_class(self) -> type[xr.Dataset]:
        from .verdict import Verdict  # It imports xarray.

        return Verdict if self.is_verdict else xr.Dataset

    def _restore_order(self, dataset: xr.Dataset) -> xr.Dataset:
        """Undo any sorting or transposing, so that arrays can be read by position."""
        declared = self._declared_among(dataset)
        for dim in _dims_of(declared):
            if dim in dataset.indexes:
                usual_labels = self.labels.get(dim) or _usual_labels(dataset, dim)
                order = _argsort_labels(dataset[dim].values, usual_labels)
                if (np.diff(order) < 0).any():
                    dataset = dataset.isel({dim: order})
        game_dims = dataset["rules"].dims if "rules" in dataset.variables else ()
        for name, variable in declared.items():
            dims = game_dims + variable.dims
            array = dataset.variables.get(name)
            if array is not None and array.dims != dims and set(array.dims) == set(dims):
                dataset = dataset.assign({name: array.transpose(*dims)})
        return dataset

    def _restore_empty_text(self, dataset: xr.Dataset) -> xr.Dataset:
        """Give empty arrays of text their type back, since xarray stores them as floats."""
        for name, variable in self.variables.items():
            if variable.dtype is str and name in dataset and not dataset[name].size:
                dataset = dataset.assign({name: dataset[name].astype(str)})
        return dataset

    def _find_faults(self, dataset: xr.Dataset) -> Iterator[str]:
        """Yield what is wrong with a dataset. Take only the first: later tests rely on earlier."""
        if "rules" not in dataset.variables:
            yield "it has no rules (selecting with drop=True drops them)"
        for name, variable in self._declared_among(dataset).items():
            if name not in dataset:
                yield f"it has no variable {name!r}"
            dims = dataset[name].dims
            game_ndim = len(dims) - len(variable.dims) if self.stacked else 0
            if dims[game_ndim:] != variable.dims:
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
            largest = _LARGEST_SETTING.get(name)
            if largest and not (isinstance(value, Real) and 0 <= float(value) <= largest):
                yield f"its {name} is {value!r}, and not from 0 to {largest}"


def storable(name: str, value: str | float) -> str | float:
    """Convert a setting for NetCDF, which holds neither fractions nor integers as big as seeds."""
    if name == "seed" or isinstance(value, str):
        return str(value)
    return int(value) if isinstance(value, Integral) else float(value)


def _dims_of(variables: Mapping[str, Variable]) -> list[str]:
    return list(dict.fromkeys(dim for variable in variables.values() for dim in variable.dims))


def _refuse_bad_plays(plays: xr.DataArray) -> None:
    """Build the chart, only for the `InputError` that a play it cannot have would raise."""
    chart_with_rows(plays["hand"].values.tolist(), plays.values, plays["upcard"].values.tolist())


def _drop_other_games_rows(table: xr.Dataset, rules: Rules) -> xr.Dataset:
    """Keep only the game's rows. A table selected from a sweep has the other games' too, empty."""
    needed = hands_of(rules)
    present = table["hand"].values.tolist()
    if missing := [hand for hand in needed if hand not in present]:
        raise InputError(f"not a whole table: it has no row {missing[0]!r}, which {rules} needs")
    if len(present) == len(needed):
        return table
    for hand, plays in zip(present, table["play"].values, strict=True):
        if hand not in needed and any(plays):
            raise InputError(f"the table has plays for {hand!r}, which is no row of {rules}")
    return table.sel(hand=list(needed))


def _drop_other_games_columns(table: xr.Dataset) -> xr.Dataset:
    """Drop the empty columns that a table selected from a sweep has for the other games."""
    if not ({"rules", "upcard", "play"} <= table.variables.keys() and "upcard" in table.play.dims):
        return table
    foreign = table.upcard[~table.upcard.isin(_columns_of_games(table["rules"]))]
    are_empty = foreign.size and (table.play.sel(upcard=foreign) == "").all()
    return table.drop_sel(upcard=foreign) if are_empty else table


def _columns_of_games(games: xr.DataArray | xr.Variable) -> tuple[str, ...]:
    """List, once each, the chart columns of some games whose rules are JSON."""
    columns = []
    for text in games.values.ravel().tolist():
        # Parsing is slow in a large sweep. Older files leave a hidden hole card unmentioned.
        is_hidden = '"hole_card": "hidden"' in str(text) or "hole_card" not in str(text)
        columns += UPCARDS if is_hidden else columns_of(rules_from_json(text))
    return tuple(dict.fromkeys(columns))


def _usual_labels(dataset: xr.Dataset, dim: str) -> Sequence[str] | None:
    """Return the labels that a dimension should have, in order, if it is one of `LABELS`."""
    if dim == "upcard" and "rules" in dataset.variables:
        return _columns_of_games(dataset["rules"])
    if dim == "hand":
        return in_row_order(dataset[dim].values.tolist())  # With any rows that the game adds
    return LABELS.get(dim)


def _argsort_labels(labels: np.ndarray, usual: Sequence[str] | None) -> np.ndarray:
    """Return the order that puts the `usual` labels first, or without those, sorts numbers."""
    if usual is not None:
        places = [usual.index(label) if label in usual else len(usual) for label in labels.tolist()]
        return np.argsort(places, kind="stable")
    if labels.dtype.kind in "iuf":
        return labels.argsort(kind="stable")
    return np.arange(len(labels))


def kind_of(dataset: xr.Dataset) -> str:
    """Return the name of a dataset's kind. One game selected from a sweep is a table."""
    _refuse_other_than_dataset(dataset)
    kind = str(dataset.attrs.get("kind", ""))
    if kind == "sweep" and "rules" in dataset and dataset["rules"].ndim == 0:
        return "table"
    return kind


def rules_of(dataset: xr.Dataset) -> Rules:
    """Return the rules of the one game that a result describes.

    Args:
        dataset: A result, or one of its variables.

    Returns:
        The rules that it was made under.

    Raises:
        InputError: If it is no dataset, has lost its rules, or is a sweep of many games.

    Example:
        >>> from bjlab import Rules, bust_odds, rules_of
        >>> rules_of(bust_odds(Rules(decks=6))).decks
        6
    """
    if not hasattr(dataset, "coords"):
        _refuse_other_than_dataset(dataset)
    arrays = getattr(dataset, "variables", dataset.coords)  # A lone variable has only coords.
    rules = arrays.get("rules")
    if rules is None or rules.ndim:
        raise InputError("the dataset does not hold the rules of one game")
    return rules_from_json(rules.item())


def _refuse_other_than_dataset(dataset: object) -> None:
    if not hasattr(dataset, "data_vars"):
        raise InputError(f"a dataset is needed, as `load` gives, not {a_kind_of(dataset)}")
