"""Commands that are derived from the library's functions.

A function's arguments become the command's options, with their types and defaults, and its
docstring's `Args` become their help. So each is written once, in words that suit both:

- A sentence that starts with "In Python" is left out of the help.
- A last sentence that starts with "Default:" says what None stands for.
- An argument's name in backticks is shown as its option.

`rules`, and `seed`, `jobs` and `checkpoint`, become the groups of options that commands share.
`strategy` brings `--sheet` and `--column` with it, and `progress` becomes a bar.
An argument annotated as an `Amendment` is passed its group of options, which the function applies.
"""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from inspect import Parameter as Argument
from pathlib import Path
from typing import Annotated, Any, Literal, get_origin

import docstring_parser
from cyclopts import Parameter

from ..tables.files import DefaultPath
from ..tables.registry import views_of
from ..tables.write.report.parts import TOP_ROWS
from . import outputs
from .options import (
    AS_FOUND,
    LOCAL_RUN,
    LONG_RUN,
    NO_RULES,
    Count,
    Json,
    Number,
    Outputs,
    RuleOptions,
    RunOptions,
    SheetOptions,
    is_sheet,
)
from .presenting import present
from .terminal import progress_bar

_NOT_OPTIONS = ("rules", "seed", "jobs", "checkpoint", "progress")
_SIMPLE_TYPES = {"bool": bool, "int": Count, "float": Number}
_FORMATS_OF_A_RECORD = ".md .pdf .xlsx for the report."
_SENTENCE_END = re.compile(r"(?<=\.)\s+(?=[A-Z`])")


@dataclass
class Command:
    """A command that parses its options, calls one function and presents the result.

    Attributes:
        function: A public function, in a module that has `from __future__ import annotations`.
        kind: The name of the kind of dataset that it returns. None is for a record.
        working: The label of its progress bar.
        positional: The arguments that are typed with no option's name.
        split_words: Divides one run of words among those, so that they need no quotes.
        without: The arguments that only Python can give.
        types: For an argument that needs its own parsing or name, its annotation for cyclopts.
        groups: For an argument that a group of options stands for, that group's defaults.
        sheets: The arguments that may name a sheet. `--sheet` is for the first that does.
        output_use: A sentence for the help of `-o`, on what its files are good for.
        default_output: The file to write if no `-o` is given.
        ranks: The plural noun for what the result ranks, if anything. It brings `--top`.
    """

    function: Callable[..., Any]
    kind: str | None = None
    working: str = "Dealing"
    positional: Sequence[str] = ()
    split_words: Callable[[Sequence[str]], Sequence[str]] | None = None
    without: Collection[str] = ()
    types: Mapping[str, Any] = field(default_factory=dict)
    groups: Mapping[str, Any] = field(default_factory=dict)
    sheets: Sequence[str] = ("strategy",)
    output_use: str = ""
    default_output: str | None = None
    ranks: str | None = None

    def __post_init__(self) -> None:
        """Describe the options in the attributes that cyclopts would read from a function."""
        self._arguments = inspect.signature(self.function).parameters
        docstring = docstring_parser.parse(self.function.__doc__ or "")
        options = [*self._argument_options(docstring), *self._shared_options()]
        options.sort(key=lambda option: option.kind)  # The positional ones first
        self.__name__ = self.function.__name__
        self.__signature__ = inspect.Signature(options)
        self.__annotations__ = {option.name: option.annotation for option in options}

    def __call__(self, *positional: Any, **named: Any) -> int:
        """Run the command, and return its exit code."""
        typed = self.__signature__.bind(*positional, **named)
        typed.apply_defaults()
        arguments = typed.arguments
        if self.split_words:
            parts = self.split_words(arguments.pop("words"))
            arguments.update(zip(self.positional, parts, strict=True))
        as_json = arguments.pop("json")
        top = arguments.pop("top") if self.ranks else None
        paths = arguments.pop("output")
        inputs = [value for value in arguments.values() if isinstance(value, str | Path)]
        outputs.prepare(self.kind, paths, inputs=inputs)
        self._resolve_groups(arguments)
        return present(self._compute(arguments), paths, as_json=as_json, top=top)

    def _resolve_groups(self, arguments: dict[str, Any]) -> None:
        """Replace each group of options by the arguments that it stands for."""
        if game := arguments.pop("game", None):
            is_amended = self._takes_amendment("rules")
            arguments["rules"] = game if is_amended else game.resolve(arguments.get("strategy"))
        for name, default_group in self.groups.items():
            if not self._takes_amendment(name):
                arguments[name] = arguments[name].resolve()
            elif arguments[name] == default_group:
                arguments[name] = None
        if reading := arguments.pop("reading", None):
            name = next((name for name in self.sheets if is_sheet(arguments[name])), "strategy")
            arguments[name] = reading.apply(arguments[name])

    def _takes_amendment(self, name: str) -> bool:
        return "Amendment" in self._arguments[name].annotation

    def _compute(self, arguments: dict[str, Any]) -> Any:
        run: RunOptions | None = arguments.pop("run", None)
        if run:
            with run.working(self.working) as run_arguments:
                return self.function(**arguments, **run_arguments)
        if "progress" in self._arguments:
            with progress_bar(self.working) as progress:
                return self.function(**arguments, progress=progress)
        return self.function(**arguments)

    def _argument_options(self, docstring: docstring_parser.Docstring) -> list[Argument]:
        descriptions = {entry.arg_name: entry.description or "" for entry in docstring.params}
        options = []
        for name, argument in self._arguments.items():
            if name in _NOT_OPTIONS or name in self.without or name in self.groups:
                continue
            if self.split_words and name in self.positional:
                continue
            text = self._help_from(descriptions[name])
            described = Parameter(help=text)
            if argument.default is True:
                described = Parameter(help=text, negative=_option(f"no_{name}"))
            option_type = self.types.get(name) or self._type_of(argument)
            kind = Argument.POSITIONAL_ONLY if name in self.positional else Argument.KEYWORD_ONLY
            options.append(
                argument.replace(kind=kind, annotation=Annotated[option_type, described])
            )
        if self.split_words:
            options.append(self._words_option(descriptions))
        return options

    def _words_option(self, descriptions: Mapping[str, str]) -> Argument:
        text = " ".join(self._help_from(descriptions[name]) for name in self.positional)
        described = Parameter(name=" ".join(self.positional).upper(), help=text)
        return Argument("words", Argument.VAR_POSITIONAL, annotation=Annotated[str, described])

    def _type_of(self, argument: Argument) -> Any:
        """Choose an option's type from the annotation's text, as evaluating it could import xarray.

        Its first alternative decides. What is no number, switch or choice is taken as text.
        """
        first, *others = argument.annotation.split(" | ")
        alias = inspect.unwrap(self.function).__globals__.get(first)
        option_type = alias if get_origin(alias) is Literal else _SIMPLE_TYPES.get(first, str)
        return option_type | None if "None" in others else option_type

    def _shared_options(self) -> list[Argument]:
        options = []
        if self.ranks:
            text = f"How many {self.ranks} to list. JSON has them all. [default: {TOP_ROWS}]"
            described = Parameter(help=text)
            options.append(_keyword("top", Annotated[Count | None, described], None))
        options.append(self._output_option())
        options.append(_keyword("json", Json, False))
        if "strategy" in self._arguments:
            options.append(_keyword("reading", SheetOptions, AS_FOUND))
        options += [_keyword(name, type(group), group) for name, group in self.groups.items()]
        if "rules" in self._arguments:
            options.append(_keyword("game", RuleOptions, NO_RULES))
        if "jobs" in self._arguments:
            run = LONG_RUN if "checkpoint" in self._arguments else LOCAL_RUN
            options.append(_keyword("run", type(run), run))
        return options

    def _output_option(self) -> Argument:
        formats = views_of(self.kind).formats_in_words if self.kind else _FORMATS_OF_A_RECORD
        text = " ".join(filter(None, [formats, self.output_use, "May be repeated."]))
        default = ()
        if self.default_output:
            text += f" [default: {self.default_output}]"
            default = (DefaultPath(self.default_output),)
        return _keyword("output", Annotated[Outputs, Parameter(help=text)], default)

    def _help_from(self, description: str) -> str:
        sentences = _SENTENCE_END.split(" ".join(description.split()))
        text = " ".join(sentence for sentence in sentences if not sentence.startswith("In Python"))
        text = re.sub(r"Default: (.*)\.$", r"[default: \1]", text)
        return re.sub(r"`([^`]*)`", lambda quoted: self._as_typed(quoted[1]), text)

    def _as_typed(self, code: str) -> str:
        """Spell what a docstring has in backticks as it is typed in a shell."""
        if code in self._arguments:
            return _option(code)
        return code if " " in code else code.strip('"')


def _option(name: str) -> str:
    return "--" + name.replace("_", "-")


def _keyword(name: str, annotation: Any, default: Any) -> Argument:
    return Argument(name, Argument.KEYWORD_ONLY, annotation=annotation, default=default)
