"""`bjlab rules`: spell out one game, or list all the ways to give the rules."""

from dataclasses import dataclass
from typing import Annotated, Any

from cyclopts import Parameter

from ...tables import Rules
from ...tables.game.fields import DECLARED
from ...tables.game.rules import DEFAULT_RULES, rules_in_words
from ...tables.game.shorthand import NAMED_GAMES, glossary
from ...tables.write.labels import rules_in_brief
from ...tables.write.report.document import Record, Report
from ...tables.write.report.parts import Bullets, CommandLine, Facts, Grid
from ..options import Json, RuleOptions, option_of
from ..presenting import present

_WORDS_IN_A_ROW = 3  # Longer lists of shorthand go under the grid, to leave room for the meanings.


def command(*text: Annotated[str, Parameter(metavar="TEXT")], json: Json = False) -> int:
    """Explain the names, shorthand and options of games, or one game: bjlab rules spanish-21 H17

    Args:
        text: A game in plain words, in shorthand or by name, as --rules takes it.
    """
    if not text:
        return present(_Glossary(), as_json=json)
    rules = RuleOptions(rules=" ".join(text)).resolve()
    return present(_Game(rules), as_json=json)


@dataclass(frozen=True)
class _Game(Record):
    """One game, with every rule that bears on it."""

    rules: Rules

    def report(self) -> Report:
        shorthand = Facts({"Shorthand": str(self.rules)})
        return Report("Rules", [Bullets(rules_in_words(self.rules)), shorthand])

    def json_fields(self) -> dict[str, Any]:
        cards, *others = rules_in_words(self.rules)
        words = [cards.partition(":")[0], *others]  # A shoe's counts are under "rules".
        return {"rules": self.rules.to_dict(), "shorthand": str(self.rules), "words": words}


class _Glossary(Record):
    """Every named game, word of shorthand and option."""

    def report(self) -> Report:
        blocks = [
            "Give the rules as the table states them, in shorthand, by a game's name, or mixed:",
            CommandLine('bjlab edge --rules "six decks, dealer hits soft 17, no DAS, 6:5"'),
            f"What you leave out is as in the default game: {rules_in_brief(DEFAULT_RULES)} "
            f"({DEFAULT_RULES}). Rules come in any order or case, and override a name, "
            'as in "spanish-21 H17".',
            Grid(["Game", "Rules beyond the defaults"], list(NAMED_GAMES.items()), left=2),
            *_explain_shorthand(),
            Grid(["Option", "Meaning", "Default"], list(map(_explain_option, DECLARED)), left=3),
        ]
        return Report("Rules", blocks)

    def json_fields(self) -> dict[str, Any]:
        meanings = {word: means for words, means in glossary().items() for word in words.split()}
        return {"rules": DEFAULT_RULES.to_dict(), "games": NAMED_GAMES, "meanings": meanings}


def _explain_shorthand() -> list[Grid | str]:
    rows = []
    sentences = []
    for words, meaning in glossary().items():
        if len(words.split()) <= _WORDS_IN_A_ROW:
            rows.append((words, meaning))
        else:
            sentences.append(f"{meaning}: {words}")
    return [Grid(["Shorthand", "Meaning"], rows, left=2), *sentences]


def _explain_option(name: str) -> tuple[str, str, str]:
    """Return a rule's option, its meaning and its default."""
    rule = DECLARED[name]
    choices = f" One of: {', '.join(rule.choices)}." if rule.choices else ""
    default = DEFAULT_RULES.to_dict()[name]
    if rule.is_switch:
        default = "yes" if default else "no"
    return option_of(name), rule.help + choices, str(default or "none")
