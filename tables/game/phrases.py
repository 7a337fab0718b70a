"""Finding rules in plain words, such as "dealer must hit soft 17", by the phrases they declare.

A phrase is understood whole or not at all. Where several start at one place the longest is taken,
so "no double after split" is never "no double". No word is skipped, so what would qualify or deny a
rule, as in "double after split except aces", is left over, and the text is refused.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from ..errors import InputError
from .declaration import ODDS, Fields, Meaning
from .fields import DECLARED

# What separates two terms. A point or a slash inside a number, as in 1.5 or 6/5, does not.
SEPARATOR = r"[ ,;()•·|*!]|\.(?!\d)|/(?=[a-z]|\d+[d:])"
END = rf"(?=$|{SEPARATOR})"

_JOINERS = (" and ", " & ", " / ", "/", " with ")
_HARD_17 = re.compile(r"(?i)hard.17")
_STARTS_WITH_DENIAL = re.compile(r"(?i)no |without |.*\b(may not|can ?not|can't) (?!be )")
_ENDS_WITH_DENIAL = re.compile(r"(?i).* not \w+$")
_BARE_ODDS = re.compile(rf"(?i){ODDS}|\d+\.\d+")
_MAY_FOLLOW_FREE = re.compile(r"(?i)doubl|split|re.?split|surrender|insurance")
_HAS_SUBJECT = re.compile(r"(?i)\d|(the|dealer|blackjack|you|players?|\w+ decks?)\b")


class Term(NamedTuple):
    """A piece of text that was understood: a phrase, a word of shorthand or a game's name."""

    text: str
    start: int
    fields: Fields
    is_phrase: bool = False
    game: str | None = None

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_bare_odds(self) -> bool:
        return bool(_BARE_ODDS.fullmatch(self.text))

    def __str__(self) -> str:
        return repr(self.text) if self.is_phrase else self.text


def longest_phrase(text: str, start: int) -> Term | None:
    """Read the longest phrase that starts at this place, if any does."""
    matches = [
        (match, meaning)
        for pattern, meaning in _patterns()
        if (match := pattern.match(text, start))
    ]
    if not matches:
        return None
    match, meaning = max(matches, key=lambda pair: pair[0].end())
    return Term(match[0], start, meaning(match) if callable(meaning) else meaning, is_phrase=True)


def refuse_ambiguity(text: str, terms: Sequence[Term]) -> None:
    """Refuse terms that are each understood, but may have been meant otherwise."""
    for first, second in pairwise(terms):
        _refuse_ambiguous_pair(text, first, second)
    says_soft_17 = any("soft17" in term.fields for term in terms)
    for term in terms:
        # Players write penetration as 0.75 or 4.5/6, and the totals that may double as 10/11.
        if _is_below_even_money(term) and ":" not in term.text:
            raise InputError(
                f"{term.text!r} is not a rule by itself: "
                f'if a blackjack pays so little, write "blackjack pays {term.text}"'
            )
        if _HARD_17.search(term.text) and not says_soft_17:
            raise InputError(
                f'{term} leaves soft 17 open: add "hits soft 17" or "stands on soft 17"'
            )


def _refuse_ambiguous_pair(text: str, first: Term, second: Term) -> None:
    both = text[first.start : second.end]
    between = text[first.end : second.start].lower()
    if first.text == "FREE" and between == " " and _MAY_FOLLOW_FREE.match(second.text):
        raise InputError(f"unknown rule {both!r}. After the shorthand FREE, put a comma.")
    if between in _JOINERS and _may_share_a_denial(first.text, second.text):
        raise InputError(
            f"{both!r} may forbid one rule or both: say each by itself, with a comma between them"
        )
    if _may_own_the_odds(first, second) or (first.is_phrase and _is_below_even_money(second)):
        raise _unclear_odds(both, second)
    if between == " " and _may_own_the_odds(second, first):
        raise _unclear_odds(both, first)


def _unclear_odds(quote: str, odds: Term) -> InputError:
    return InputError(
        f"{quote!r} does not say what pays {odds.text}: "
        f'if it is a blackjack, write "blackjack pays {odds.text}"'
    )


def _may_share_a_denial(first: str, second: str) -> bool:
    """Whether a denial in one of two joined terms may cover both, as in "no DAS and surrender"."""
    if _STARTS_WITH_DENIAL.match(first):
        return not (_STARTS_WITH_DENIAL.match(second) or _HAS_SUBJECT.match(second))
    if _ENDS_WITH_DENIAL.match(second):
        return not (_ENDS_WITH_DENIAL.match(first) or _HAS_SUBJECT.match(first))
    return False


def _may_own_the_odds(phrase: Term, odds: Term) -> bool:
    """Whether bare odds may belong to the phrase beside them, as in "five card Charlie 2:1"."""
    has_own_payout = any(phrase.fields.get(name) for name in ("insurance", "charlie", "bonuses"))
    lacks_odds = phrase.is_phrase and not _BARE_ODDS.search(phrase.text)
    return has_own_payout and lacks_odds and odds.is_bare_odds


def _is_below_even_money(term: Term) -> bool:
    return term.is_bare_odds and term.fields["blackjack_pays"] < 1


def captions() -> dict[str, Fields]:
    """Map each line that a declared value is printed as to what it sets."""
    return {
        line: {name: value, **wording.implies}
        for name, rule in DECLARED.items()
        for value, wording in rule.values.items()
        if isinstance(wording.caption, str)
        for line in wording.caption.splitlines()
    }


@cache
def _patterns() -> list[tuple[re.Pattern[str], Meaning]]:
    return [
        (re.compile(f"(?:{phrase.replace(' ', '[ -]')}){END}", re.IGNORECASE | re.ASCII), meaning)
        for phrase, meaning in _declared_phrases()
    ]


def _declared_phrases() -> Iterator[tuple[str, Meaning]]:
    for caption, fields in captions().items():
        yield " ".join(map(re.escape, re.split("[ -]", caption))), fields
    for name, rule in DECLARED.items():
        yield from rule.phrases.items()
        for value, wording in rule.values.items():
            for phrase in wording.phrases:
                yield phrase, {name: value, **wording.implies}
