"""How a package offers its public names: lazily, and with a hint for `solve(decks=6)`."""

import inspect
import sys
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

import lazy_loader

from .errors import InputError


def attach_public_names(
    package: str, file: str
) -> tuple[Callable[[str], Any], Callable[[], list[str]], list[str]]:
    """Return a package's `__getattr__`, `__dir__` and `__all__`, for the names in its stub."""
    import_name, list_names, names = lazy_loader.attach_stub(package, file)

    def get_name(name: str) -> Any:
        value = import_name(name)
        if inspect.isfunction(value) and "rules" in inspect.signature(value).parameters:
            value = _refusing_loose_rules(value)
            value.__module__ = package  # It is where pickle will look for this very function.
        setattr(sys.modules[package], name, value)
        return value

    return get_name, list_names, names


def _refusing_loose_rules(function: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a function, so that a call such as `solve(decks=6)` is told what to write."""
    arguments = inspect.signature(function).parameters

    @wraps(function)
    def public_function(*positional: Any, **named: Any) -> Any:
        if unknown := {name: value for name, value in named.items() if name not in arguments}:
            _refuse_loose_rules(function.__name__, unknown, can_vary="vary" in arguments)
        return function(*positional, **named)

    return public_function


def _refuse_loose_rules(function: str, keywords: Mapping[str, Any], *, can_vary: bool) -> None:
    """Refuse any of these keywords that are rules. Python itself reports the others."""
    from .game.fields import DECLARED  # `bjlab --help` should not wait for it.

    rules = {name: value for name, value in keywords.items() if name in DECLARED}
    if not rules:
        return
    fields = ", ".join(f"{name}={value!r}" for name, value in rules.items())
    remedy = f"rules=Rules({fields})"
    if can_vary and any(isinstance(value, list | tuple | range) for value in rules.values()):
        remedy = f"vary={rules!r}"
    raise InputError(f"{function} takes no rule as an argument of its own: write {remedy}")
