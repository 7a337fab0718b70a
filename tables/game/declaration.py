"""What a rule declares about itself: its default, its values, and the words for each value.

Each field of `RuleFields` carries a `Declaration`. The command's options, the shorthand and its
glossary, the captions of charts, the pages' labels and the audit's candidates are made from it.

A *phrase* is a regular expression for a rule in plain words. It is matched in any letter case, and
a space in it matches a hyphen too. A value's caption is always understood, and needs no phrase.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..errors import one_of, whole_number

Fields = dict[str, Any]  # Values by the names of their rules
Meaning = Fields | Callable[[re.Match[str]], Fields]  # What a phrase sets


class Wording(NamedTuple):
    """The words for one value of a rule. Where a part is empty, the value goes unmentioned."""

    words: str = ""  # Its shorthand. If there are several, the first is the one that is written.
    caption: str | Callable[[Any], str] = ""  # On a chart or a screen, a line for each statement
    logged: str = ""  # What a log shows if this value explains its faults
    means: str = ""  # In the glossary, if the caption does not say enough
    phrases: Sequence[str] = ()  # How felts, placards and players say it
    implies: Mapping[str, Any] = {}  # What its caption and phrases say of other rules


class OpenEnded(NamedTuple):
    """For a rule that takes further values, too many to list."""

    checked: Callable[[Any], Any]  # Validates a value, and returns it in its standard spelling
    word: str  # The shorthand for a further value, with {} for that value
    caption: str  # Its caption, likewise


@dataclass(frozen=True)
class Declaration:
    """All that is known of one rule, but what it does to the game."""

    default: Any
    label: str  # The label of its control on a page
    help: str
    # Every value that it takes, the mildest first. Empty if they are too many to list.
    values: Mapping[Any, Wording] = field(default_factory=dict)
    open_ended: OpenEnded | None = None
    example: int | None = None  # If it counts something: the number that the glossary explains
    matters: Callable[[Any], bool] = lambda rules: True  # Whether it bears on a game
    phrases: Mapping[str, Meaning] = field(default_factory=dict)  # Those that fit no listed value

    @property
    def is_switch(self) -> bool:
        return isinstance(self.default, bool)

    @property
    def numbers(self) -> list[int]:
        """The rule's values, if it counts something. It may also take None."""
        return [value for value in self.values if type(value) is int]

    @property
    def choices(self) -> list[str]:
        """The rule's values, if it takes one of a fixed list of words."""
        if self.open_ended:
            return []
        return [value for value in self.values if isinstance(value, str)]

    def wording_of(self, value: Any) -> Wording:
        """Return the words for one of the rule's values."""
        if self.open_ended and value not in self.values:
            word = self.open_ended.word.format(value)
            return Wording(word, self.open_ended.caption.format(value))
        return self.values[value]

    def checked(self, name: str, value: Any) -> Any:
        """Return the value as it is kept, or refuse it if the rule does not take it."""
        if self.open_ended:
            return self.open_ended.checked(value)
        if value is None and None in self.values:
            return None
        if self.numbers:
            return whole_number(name.replace("_", " "), value, self.numbers[0], self.numbers[-1])
        one_of(name, value, self.values)
        return bool(value) if self.is_switch else value


def rule(default: Any, *details: Any, **named_details: Any) -> Any:
    """Make a dataclass field that carries a `Declaration`, from that class's arguments."""
    declaration = Declaration(default, *details, **named_details)
    return field(default=default, metadata={"declaration": declaration})


def casino_rule(
    word: str,
    label: str,
    help: str,
    *,
    logged_on: str = "",
    logged_off: str = "",
    caption: str | Callable[[Any], str] | None = None,
    phrase: str,
    **details: Any,
) -> Any:
    """Declare a switch that is off in the usual game. Its caption is its label, unless given.

    `NO-` before its word turns it off again, and so does a denial of its phrase.
    """
    caption = label if caption is None else caption
    values = {
        True: Wording(word, caption, logged_on, help.removesuffix("."), allowed(phrase)),
        False: Wording(f"NO-{word}", logged=logged_off, phrases=forbidden(phrase)),
    }
    return rule(False, label, help, values, **details)


# Pieces of phrases

_NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_NUMBER_WORDS += ("ten", "eleven", "twelve")
_PLAYER = "(you |(the )?players? )?"
_ALLOWED = "(allowed|permitted|offered|available)"

NUMBER = rf"(?P<number>\d{{1,9}}|{'|'.join(_NUMBER_WORDS)})"
_ODDS_TERM = rf"\d{{1,9}}(\.\d+)?|{'|'.join(_NUMBER_WORDS)}"
ODDS = rf"(?P<win>{_ODDS_TERM})( to | ?[:/] ?|-)(?P<stake>(?!0|zero)({_ODDS_TERM}))"


def allowed(action: str) -> list[str]:
    """Make the phrases that permit an action, as in `you may X` or `X allowed`."""
    return [f"({_PLAYER}(may|can) )?({action})(( is| are)? {_ALLOWED}|: (yes|{_ALLOWED}))?"]


def forbidden(action: str) -> list[str]:
    """Make the phrases that deny an action, as in `no X` or `X not allowed`."""
    return [
        f"(no|without|{_PLAYER}(may not|can ?not|can't)) ({action})(( is| are)? {_ALLOWED})?",
        f"({action})((:| is| are)? not {_ALLOWED}|: (no|none))",
    ]


def spelled(number: int) -> str:
    """Make a phrase for a small number, in digits or as a word."""
    return f"({number}|{_NUMBER_WORDS[number]})"


def read_number(text: str) -> float:
    """Read a number that a phrase matched, in digits or as a word."""
    return _NUMBER_WORDS.index(text.lower()) if text.isalpha() else float(text)


def read_odds(match: re.Match[str]) -> float:
    """Read what `ODDS` matched, or a `win` alone, as the win for a stake of one."""
    return read_number(match["win"]) / read_number(match.groupdict().get("stake", "1"))
