"""What bad or incomplete input raises, and the checks on numbers that raise it."""

from collections.abc import Collection
from numbers import Real


class InputError(ValueError):
    """Bad input. The message names the cause and the remedy, and is fit to show to a user."""


class AssumptionWarning(UserWarning):
    """Something that the input left unsaid, and how it was taken."""


def whole_number(name: str, value: object, low: float, high: float) -> int:
    """`value` as an int, if it is a whole number from `low` to `high`."""
    if not (_is_number(value) and low <= value <= high and value % 1 == 0):  # type: ignore
        raise InputError(
            f"{name} must be a whole number from {_show(low)} to {_show(high)}, not {_show(value)}"
        )
    return int(value)  # type: ignore


def number(name: str, value: object, low: float, high: float) -> float:
    """`value` as a float, if it is a number from `low` to `high`."""
    if not (_is_number(value) and low <= value <= high):  # type: ignore
        raise InputError(f"{name} must be from {_show(low)} to {_show(high)}, not {_show(value)}")
    return float(value)  # type: ignore


def one_of(name: str, value: object, choices: Collection[object]) -> None:
    if not any(value == choice for choice in choices):
        raise InputError(f"{name} must be one of {', '.join(map(str, choices))}, not {value!r}")


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _show(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.10g}"
    return f"{value:,}" if isinstance(value, int) else repr(value)
