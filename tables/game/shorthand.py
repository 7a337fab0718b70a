"""Players' shorthand for rules, such as `6D H17 DAS LS 6:5`, to and from fields of `Rules`.

Most words are declared with their rules. Here are those that hold a number or set several rules.
Text that is read may mix them with the plain words of `phrases`.
"""

import difflib
import re
from collections.abc import Iterable, Iterator
from string import digits
from typing import Any, NamedTuple

from ..errors import InputError
from .declaration import Fields
from .fields import DECLARED
from .hole_groups import GROUPS
from .phrases import END, SEPARATOR, Term, captions, longest_phrase, refuse_ambiguity

MAX_TEXT = 2_000  # Characters
_LONGEST_QUOTE = 80


class _Word(NamedTuple):
    means: str
    fields: Fields


_NO_PEEK = {"peek": False, "peek_on": "both"}
_UNDECLARED_WORDS = {
    "6D": _Word("Six decks, or any number from 1 to 100", {"decks": 6}),
    "SD": _Word("One deck", {"decks": 1}),
    "DD": _Word("Two decks", {"decks": 2}),
    "INF": _Word("Cards are drawn with replacement", {"decks": "inf"}),
    "3:2": _Word("What a natural pays: any ratio, also as 6/5 or 1.2", {"blackjack_pays": 1.5}),
    "PEEK": _Word(
        "The dealer peeks for a natural under an ace or a ten", {"peek": True, "peek_on": "both"}
    ),
    "PEEKA": _Word("The dealer peeks under an ace only", {"peek": True, "peek_on": "ace"}),
    "ENHC": _Word("No peek, and a natural takes every stake", _NO_PEEK | {"natural_takes": "all"}),
    "OBO": _Word(
        "No peek, and a natural takes the original bet only",
        _NO_PEEK | {"natural_takes": "original"},
    ),
    "OBBO": _Word(
        "No peek, and a natural takes busted stakes and one bet from each other hand",
        _NO_PEEK | {"natural_takes": "original-and-busted"},
    ),
    "CLASSROOM": _Word(
        "Hit and stand only, with no naturals",
        {"double": "none", "split_hands": 1, "surrender": "none", "naturals": False},
    ),
}
_WORDS_WITH_LISTS = {
    "SHOE": "A shoe of ten counts, for A,2,...,9,T: SHOE 4,4,4,4,4,4,4,4,4,16",
    "HOLE": "The player knows which group the hole card is in: HOLE A-3,4-9,T",
}

WORDS: dict[str, Fields] = {
    word: {name: value}
    for name, rule in DECLARED.items()
    for value, wording in rule.values.items()
    for word in wording.words.split()
} | {word: entry.fields for word, entry in _UNDECLARED_WORDS.items()}

# Each is a whole game: the defaults, but for these words.
NAMED_GAMES = {
    "vegas-strip": "4D",
    "atlantic-city": "8D LS",
    "european": "6D ENHC D9 SP2",
    "infinite-blackjack": "8D NDAS SP2 PEEKA CH6",
    "free-bet": "6D H17 RSA P22 FREE",
    "spanish-21": "6D LS RSA HSA SPAN DAN DDR W21 BONUS",
    "double-exposure": "6D H17 D9S 1:1 SHOWN TL NW NO-INS",
}

# These are always written, in this order. Any other rule is written only where it is in force.
_USUAL = ("soft17", "double", "das", "split_hands", "resplit_aces", "hit_split_aces", "surrender")
_ON_NATURALS = ("peek", "peek_on", "natural_takes", "naturals", "blackjack_pays")
_UNUSUAL = [name for name in DECLARED if name not in ("decks", "shoe", *_USUAL, *_ON_NATURALS)]

# What players may type for a word, where the nearest spelling is another rule or none
_MISTAKEN_FOR = {"NOPEEK": "ENHC", "CHARLIE": "CH6", "6CC": "CH6", "HOLE": "HOLE A-3,4-9,T"}
_MISTAKEN_FOR |= {"SPANISH": "spanish-21", "VEGAS": "vegas-strip"}

_NAMES = "|".join(name.replace("-", "[ -]") for name in NAMED_GAMES)
_WORD = re.compile(
    rf"(?:(?P<name>{_NAMES})(?: blackjack(?! pay))?(?: rules)?"
    rf"|SHOE (?:\d{{1,9}},){{9}}\d{{1,9}}|HOLE {GROUPS}|[\w:/.-]+?){END}",
    re.IGNORECASE | re.ASCII,
)
_BETWEEN_TERMS = re.compile(rf"(?:(?<![^ ])(?:and|with|[-—&/]) |{SEPARATOR})*", re.IGNORECASE)
# Up to the next punctuation, but for the commas in a list of numbers
_CLAUSE = re.compile(r"(?:[^,;•·|.]|\.(?=\d)|,(?= ?\d+\b(?![:.]\d| deck)))*", re.IGNORECASE)


# Reading


def parse_shorthand(text: str) -> Fields:
    """Return the fields that the text sets, in shorthand, in plain words or in both.

    Its terms come in any order, and override a game's name. Every word must belong to a term.
    """
    terms = _split_into_terms(text)
    names = sorted({term.game for term in terms if term.game})
    if len(names) > 1:
        raise InputError(f"{names[0]} and {names[1]} are two games: name one of them")
    fields = _merge(terms)
    if not names:
        return fields
    defaults = {name: rule.default for name, rule in DECLARED.items()}
    return defaults | parse_shorthand(NAMED_GAMES[names[0]]) | overriding(fields)


def overriding(changes: Fields) -> Fields:
    """Return the changes, with a reset of each other field that would contradict them."""
    displaced: Fields = {}
    if changes.keys() & {"decks", "shoe"}:
        displaced |= {"decks": None, "shoe": None}
    if changes.get("shoe") is not None:
        displaced["spanish_deck"] = False
    if not changes.get("peek", True):
        displaced["peek_on"] = "both"
    if changes.get("peek_on") == "ace":
        displaced["peek"] = True
    return displaced | changes


def _split_into_terms(text: str) -> list[Term]:
    if len(text) > MAX_TEXT:
        raise InputError(f"rules take at most {MAX_TEXT:,} characters, not {len(text):,}")
    text = " ".join(text.replace("’", "'").replace("\N{EN DASH}", "-").split())
    # Shorthand alone is tried first, since the phrases are slow to compile.
    terms, stopped_at = _scan(text, with_phrases=False)
    if stopped_at < len(text):
        terms, stopped_at = _scan(text, with_phrases=True)
    if stopped_at < len(text):
        quote = _clause_at(text, stopped_at, terms)[:_LONGEST_QUOTE]
        hint = _hint(quote)
        raise InputError(f"unknown rule {quote!r}.{hint} `bjlab rules` lists what is known.")
    refuse_ambiguity(text, terms)
    return terms


def _scan(text: str, *, with_phrases: bool) -> tuple[list[Term], int]:
    """Read the longest term at each place in turn. Return them, and where no more can be read."""
    terms = []
    position = _end_of(_BETWEEN_TERMS, text, 0)
    while position < len(text):
        candidates = [_word_at(text, position)]
        if with_phrases:
            candidates.append(longest_phrase(text, position))
        term = max(filter(None, candidates), key=lambda term: term.end, default=None)
        if term is None:
            break
        terms.append(term)
        position = _end_of(_BETWEEN_TERMS, text, term.end)
    return terms, position


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start


def _word_at(text: str, start: int) -> Term | None:
    """Read a word of shorthand, or a game's name, if one starts here."""
    match = _WORD.match(text, start)
    if match is None:
        return None
    if match["name"]:
        return Term(match[0], start, {}, game=match["name"].lower().replace(" ", "-"))
    word = match[0].upper()
    fields = _meaning(word)
    return None if fields is None else Term(word, start, fields)


def _meaning(word: str) -> Fields | None:
    if word in WORDS:
        return WORDS[word]
    if match := re.fullmatch(r"(\d{1,9})D", word):
        return {"decks": int(match[1])}
    if word.startswith("HOLE "):
        return {"hole_card": word.removeprefix("HOLE ")}
    if word.startswith("SHOE "):
        return {"shoe": tuple(map(int, re.findall(r"\d+", word)))}
    if odds := re.fullmatch(r"(?P<win>\d+(?:\.\d+)?)[:/](?P<stake>[1-9]\d*)|\d+\.\d+", word):
        return {"blackjack_pays": float(odds["win"] or word) / float(odds["stake"] or 1)}
    return None


def _merge(terms: Iterable[Term]) -> Fields:
    """Gather what the terms set, and refuse two that set one rule differently."""
    fields: Fields = {}
    set_by: dict[str, Term] = {}
    for term in terms:
        for name, value in term.fields.items():
            if fields.setdefault(name, value) != value:
                raise InputError(f"the rules {set_by[name]} and {term} contradict each other")
            set_by[name] = term
    return fields


def _clause_at(text: str, position: int, terms_before: list[Term]) -> str:
    """Cut out the clause at which reading stopped, for a message to quote.

    It includes a phrase or odds that lead straight into it, but no shorthand on either side.
    """
    start = position
    if terms_before:
        last = terms_before[-1]
        runs_on = text[last.end : position] in (" ", " (", "/")
        if runs_on and (last.is_phrase or last.is_bare_odds):
            start = last.start
    words = text[start : _end_of(_CLAUSE, text, position)].split() or [text[start:]]
    while len(words) > 1 and _is_letter_code(words[-1]):
        words.pop()
    return " ".join(words)


def _is_letter_code(word: str) -> bool:
    """Whether this is shorthand such as `6D` or `LS`, which no phrase would end in."""
    return word.isupper() and _meaning(word) is not None


def _hint(clause: str) -> str:
    """Suggest what may have been meant, in a sentence that starts with a space."""
    typed = clause.upper()
    numbered_alike = [word for word in WORDS if word.rstrip(digits) == typed.rstrip(digits)]
    if len(numbered_alike) > 2:
        return f" They go from {numbered_alike[0]} to {numbered_alike[-1]}."
    # Only a slip of typing gets a hint, since a phrase that is merely alike may say the opposite.
    if " " in clause:
        known = {caption.upper(): f'"{caption}"' for caption in captions()}
        least_similarity = 0.85
    else:
        known = {word.upper(): word for word in (*WORDS, *NAMED_GAMES)} | _MISTAKEN_FOR
        least_similarity = 0.6
    of_like_length = [spelling for spelling in known if abs(len(spelling) - len(typed)) <= 2]
    nearest = difflib.get_close_matches(typed, of_like_length, n=1, cutoff=least_similarity)
    return f" Did you mean {known[nearest[0]]}?" if nearest else ""


# Writing


def show_shorthand(fields: Fields) -> str:
    """Write the fields of `Rules.to_dict` as shorthand."""
    usual = ["shoe" if fields["shoe"] else "decks", *_USUAL]
    in_force = [name for name in _UNUSUAL if fields[name] != DECLARED[name].default]
    words = [word_for(name, fields[name]) for name in usual] + _words_on_naturals(fields)
    return " ".join(words + [word_for(name, fields[name]) for name in in_force])


def word_for(name: str, value: Any) -> str:
    """Write one field of `Rules.to_dict` as shorthand."""
    if name == "shoe":
        return "shoe " + ",".join(map(str, value))
    if name == "decks" and value != "inf":
        return f"{value}D"
    if DECLARED[name].open_ended:
        return DECLARED[name].wording_of(value).words
    return next((word for word, means in WORDS.items() if (name, value) in means.items()), value)


def glossary() -> dict[str, str]:
    """Explain each word of shorthand. Words that mean the same share an entry."""
    entries = {word: entry.means for word, entry in _UNDECLARED_WORDS.items()}
    entries |= _WORDS_WITH_LISTS | dict(_declared_meanings())
    turning_off = [word for word in WORDS if word.startswith("NO-") and word not in entries]
    return entries | {" ".join(turning_off): "Turn off one rule of a named game or a stored table"}


def _declared_meanings() -> Iterator[tuple[str, str]]:
    for rule in DECLARED.values():
        if numbers := rule.numbers:
            example = rule.values[rule.example]
            first = rule.values[numbers[0]].words.split()[0]
            last = rule.values[numbers[-1]].words.split()[0]
            yield example.words, f"{example.caption}, or any from {first} to {last}"
            continue
        for wording in rule.values.values():
            if wording.words and (meaning := wording.means or wording.caption):
                yield wording.words, str(meaning)


def _words_on_naturals(fields: Fields) -> list[str]:
    if not fields["naturals"]:
        return ["NO-NATURALS"]
    takes = fields["natural_takes"]
    if not fields["peek"]:
        words = [word for word in ("ENHC", "OBO", "OBBO") if WORDS[word]["natural_takes"] == takes]
    else:
        words = [word_for("peek_on", fields["peek_on"])]
        if takes != "all":
            words.append(word_for("natural_takes", takes))
    return [*words, fields["blackjack_pays"]]
