"""The error for bad input, the warning for what was assumed, and the checks that raise them."""

import inspect
import warnings
from collections.abc import Collection
from numbers import Real
from types import UnionType

_LONGEST_SHOWN = 80  # Characters of a value that a message quotes
_INNER_PACKAGES = ("bjlab", "joblib", "contextlib")  # A warning points past their frames


class InputError(ValueError):
    """Bad input. The message names the cause and the remedy, and is fit to show to a user."""


class AssumptionWarning(UserWarning):
    """Something that the input left unsaid, and how it was taken."""


def whole_number(name: str, value: object, low: float, high: float) -> int:
    """Return `value` as an int, or refuse it unless it is a whole number from `low` to `high`."""
    if not (_is_number(value) and low <= value <= high and value % 1 == 0):  # type: ignore
        raise InputError(
            f"{name} must be a whole number from {_show(low)} to {_show(high)}, not {_show(value)}"
        )
    return int(value)  # type: ignore


def number(name: str, value: object, low: float, high: float) -> float:
    """Return `value` as a float, or refuse it unless it is a number from `low` to `high`."""
    if not (_is_number(value) and low <= value <= high):  # type: ignore
        raise InputError(f"{name} must be from {_show(low)} to {_show(high)}, not {_show(value)}")
    return float(value)  # type: ignore


def one_of(name: str, value: object, choices: Collection[object]) -> None:
    """Refuse a value that is none of the choices."""
    if not any(value == choice for choice in choices):
        raise InputError(
            f"{name} must be one of {', '.join(map(str, choices))}, not {_show(value)}"
        )


def of_kind(name: str, value: object, kind: type | UnionType, wanted: str) -> None:
    """Refuse a value of another kind, as in `of_kind("rules", rules, Rules, "Rules")`."""
    if not isinstance(value, kind):
        raise InputError(f"{name} must be {wanted}, not {_show(value)}")


def switch(name: str, value: object) -> bool:
    """Return `value` as a bool. Text such as "no" is refused, since it would count as true."""
    if value is not None:
        one_of(name, value, (True, False))
    return bool(value)


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _show(value: object) -> str:
    """Quote a value for a message: on one line, and not too long."""
    if isinstance(value, float):
        return f"{value:,.10g}"
    text = f"{value:,}" if _is_number(value) and isinstance(value, int) else repr(value)
    if "\n" in text or (len(text) > _LONGEST_SHOWN and not isinstance(value, str)):
        return a_kind_of(value)
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}..."


def a_kind_of(value: object) -> str:
    """Name a value's type, as in `a str` or `an Advice`."""
    name = type(value).__name__
    return f"an {name}" if name[0] in "AEIOUaeiou" else f"a {name}"


def warn(sentence: str) -> None:
    """Give an `AssumptionWarning`, which points at the line of the program that called bjlab."""
    frame = inspect.currentframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] in _INNER_PACKAGES:
        frame = frame.f_back
        level += 1
    warnings.warn(sentence, AssumptionWarning, stacklevel=level)


def note_unused(reason: str, **was_given: object) -> None:
    """Warn that some options have no effect. Each keyword says whether its option was given.

    For example: `note_unused("an exact table deals no cards", seed=seed is not None)`.
    """
    names = [name.replace("_", " ") for name, is_given in was_given.items() if is_given]
    if names:
        *others, last = names
        subject = f"{', '.join(others)} and {last} have" if others else f"{last} has"
        warn(f"{subject} no effect, as {reason}.")
