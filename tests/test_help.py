"""`help()` is a manual: everything public says what it takes and gives, and any example runs."""

import doctest
import inspect
import re
from typing import get_type_hints

import pytest

import bjlab
from bjlab import sim, solver, tables

NAMES = {name: getattr(module, name) for module in (tables, sim, solver) for name in module.__all__}
SENDS_ELSEWHERE = re.compile(r"(those of|as in|as for|see) `\w+`", re.IGNORECASE)
LONG_EXAMPLES = {"compare_games", "find_indices"}


def public(slow=()):
    """Functions and classes, with their methods and properties. An exception needs no manual."""
    for name, thing in NAMES.items():
        if not inspect.isclass(thing):
            yield pytest.param(thing, id=name, marks=[pytest.mark.slow] * (name in slow))
        elif not issubclass(thing, Exception):
            yield pytest.param(thing, id=name)
            for member in vars(thing):
                value = getattr(thing, member, None)
                if member[0] != "_" and (inspect.isroutine(value) or isinstance(value, property)):
                    yield pytest.param(getattr(value, "fget", value), id=f"{name}.{member}")


def with_examples():
    return [each for each in public(slow=LONG_EXAMPLES) if ">>>" in (each.values[0].__doc__ or "")]


def test_every_public_name_is_at_the_top_of_the_package():
    assert {name: getattr(bjlab, name) for name in bjlab.__all__} == NAMES


class TestEverythingPublic:
    @pytest.mark.parametrize("thing", list(public()))
    def test_says_what_it_takes_returns_and_raises(self, thing):
        text, signature = inspect.getdoc(thing) or "", inspect.signature(thing)
        arguments = [name for name in signature.parameters if name != "self"]
        assert [name for name in arguments if not re.search(rf"\n    \**{name}: ", text)] == []
        if arguments and signature.return_annotation not in (None, "None", signature.empty):
            assert "\nReturns:\n" in text
        if thing in NAMES.values():  # A method may have nothing to refuse.
            assert "\nRaises:\n" in text
        assert not SENDS_ELSEWHERE.search(text)

    @pytest.mark.parametrize("thing", with_examples())
    def test_any_example_runs(self, thing, tmp_path, monkeypatch):
        monkeypatch.chdir(tmp_path)
        text = inspect.getdoc(thing) or ""
        own_name = thing.__qualname__.partition(".")[0]  # It must import any other.
        names = {own_name: NAMES[own_name]}
        example = doctest.DocTestParser().get_doctest(text, names, thing.__name__, None, 0)
        results = doctest.DocTestRunner(verbose=False).run(example)
        assert results.attempted
        assert not results.failed

    @pytest.mark.parametrize("thing", list(public()))
    def test_has_type_hints_that_resolve(self, thing):
        function = thing.__init__ if inspect.isclass(thing) else thing
        wanted = {*inspect.signature(function).parameters, "return"} - {"self"}
        assert get_type_hints(function).keys() >= wanted
