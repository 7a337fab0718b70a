"""The words of a chart, and how people spell them. Each function gives None for other text."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple, TypeVar

from ..game.actions import UNDEALT_MARK
from ..game.cards import RANKS, Rank

# The kinds of block
HARD = "hard"
SOFT = "soft"
PAIR = "pair"
SURRENDER = "surrender"

# What may stand in place of a play, to say whether to split or to surrender
YES = "Y"
NO = "N"
YES_IF_DAS = "Y/N"
NO_PLAY = "-"

NO_VALUE = ("", "-", "na", "<na>", "n/a", "#n/a", "nan", "none", "null")
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)? ?%?", re.IGNORECASE)

ACE_POINTS = 11
RANK_OF_POINTS = dict(zip(range(2, ACE_POINTS + 1), RANKS, strict=True))
_HIGHEST_TOTAL = 32  # The highest total that a label may have, since some programs list busts
_LONGEST_LABEL = 60  # Characters in a label or a heading

_CARDS = {
    2: "2|two|deuce",
    3: "3|three",
    4: "4|four",
    5: "5|five",
    6: "6|sixe?",
    7: "7|seven",
    8: "8|eight",
    9: "9|nine",
    10: "10|ten|jack|queen|king|face|t|j|q|k",
    ACE_POINTS: "11|1|ace|a",
}
_ACTIONS = {  # Where one spelling begins another, the longer comes first.
    "R": "surrender|surr|sur|su|sr|r|u",
    "P": "split|spl|sp|p",
    "S": "stand|stay|stick|st|s",
    "H": "hit|h",
    "D": "double ?down|double|dbl|db|dd|d",
}
_ANSWERS = {YES: "y|yes", NO: "n|no|(?:no|don't) split", YES_IF_DAS: "y/n|yes/no", NO_PLAY: "-"}
_KINDS = {PAIR: "pairs? of|pairs?|splits?|p", HARD: "hard|h", SOFT: "soft|s"}  # `split` before `s`
# What follows the kind in a title. It tells `Soft totals` from `Dealer hits soft 17`.
_TITLED = r"(?:\W*$|[:,] | -| (?:total|hand|table|chart|strategy|split|dealer|player|upcard|v)).*"
_HEADINGS = {
    HARD: rf".*\bhard{_TITLED}",
    SOFT: rf".*\bsoft{_TITLED}",
    PAIR: rf".*\bpairs?{_TITLED}|\W*split(?:s|ting)?(?: hands| table)?\W*",
    SURRENDER: r"\W*(?:late |early )?surrenders?(?: hands| table)?\W*",
}
OR_LESS = "(?:-|(?:or|and|&) ?(?:less|lower|under|below|fewer))"
OR_MORE = r"(?:\+|(?:or|and|&) ?(?:more|higher|over|above|greater|up))"
_OPEN_ENDED = {  # Each range's ends, as offsets from the hand that it names. None is unbounded.
    "(?:<=|≤|~|up to)(.+)": (None, 0),
    f"(.+?){OR_LESS}": (None, 0),
    "(?:<|under|below)(.+)": (None, -1),
    "(?:>=|≥)(.+)": (0, None),
    f"(.+?)(?:~|{OR_MORE})": (0, None),
    "(?:>|over|above)(.+)": (1, None),
}
_LEGEND_WORDS = {
    "R": "surrender|rescue",
    "P": "(?:free )?split",
    "S": "stand|stay|stick|hold|pass",
    "H": "hit|draw",
    "D": "(?:re|free )?double",
    NO: "(?:no|don't) split",
}

_CARD = "|".join(_CARDS.values())
_ACTION = "|".join(_ACTIONS.values())
_KIND = "|".join(_KINDS.values())
_WORD = "|".join(_LEGEND_WORDS.values())
_DECIMALS = re.compile(r"\.\d\d")  # Sought first, since a file of EVs has thousands of numbers

# Plays, such as `double if allowed, else stand`
_LINK = r"[ /,()-]+|\b(?:if (?:allowed|possible)|if not|else|otherwise|or)\b"
_WHOLE_PLAY = "(D|R|DR|RD)?P?[SH]?|R?PD[SH]?"  # The orders in which its actions may come
_FREE_MARK = "^f(?=[dp])"  # As in `FD`, a free double
_UNDEALT = f"^([fdhprs3-9-]+){re.escape(UNDEALT_MARK)}$"  # Only a code: `Hit?` is a heading.
_WITH_DIGIT = "(s|(?:d|r|dr|rd)[hs]?)([3-9])"  # As in `S4`. `H5` and `P8` are hands.

# Labels of added rows, such as `free 4-card hard 16`
_ADDED = r"(?:(?P<doubled>doubled)|(?P<free>free))? ?(?:(?P<length>[3-9])[ -]?cards?)?"
_ADDED += r"[ :,]+(?P<rest>.+)"

# Legends, such as `D = double` or `Double (D)`
_TWO_PLAYS = r"(?:[dpruh]|su?r|su|sp|dd|dbl?)(?: ?[/-] ?|,| or )(?:sp|[hsp])"  # As in `D-S`
_CODE = rf"(?<![\w'/])(?:{_TWO_PLAYS}|f?[dprsuh]{{1,3}}|sur|dbl?|y)(?![\w'/])"
_CODE_FIRST = rf"({_CODE})(?:[ =:>→-]|means|for)+(?=(?:{_WORD})\b)"
_WORD_FIRST = rf"\b(?P<word>(?:{_WORD})(?:,? (?:else|otherwise) (?:{_WORD}))?)[ =:(-]+(?=({_CODE}))"

# Advice, such as `Surrender 16 vs 10`
_VERSUS = r"(?:versus|against|vs?\.?)"
_ADVICE = rf"(?:\d|\b[at]{{2}}\b).{{0,16}}(?<![a-z]){_VERSUS} ?(?:\w+ )?(?:{_CARD})\b"
_EV = r"[+-]\d\.\d{5}"  # A line with one is neither a legend nor advice.

T = TypeVar("T")


class Label(NamedTuple):
    """The hands that a row is for: `17+` has no kind, and the numbers from 17 up."""

    kind: str | None
    numbers: tuple[int, ...]
    cards: bool = False  # Whether it names cards. If not, a pair's numbers may be totals.
    surrender: bool = False  # Whether its row says only when to surrender, as `surrender16` does
    added: str = ""  # The kind of an added row, such as `4-card` or `free`

    def between(self, low: int, high: int) -> "Label | None":
        """Copy this label for a range of numbers, or return None if the range is empty."""
        return self._replace(numbers=tuple(range(low, high + 1))) if low <= high else None


@lru_cache(maxsize=4096)
def upcard_of(text: str) -> Rank | None:
    """Parse an upcard such as `7`, `Ace`, `vs 10` or `10/J/Q/K`."""
    if _DECIMALS.search(text):
        return None
    text = re.sub(r"^(?:(?:dealer(?:'s)?|shows|upcard|vs?\.?)[ _]?)+|\.0$", "", text.lower())
    points, *other_points = {_look_up(_CARDS, card) for card in re.split(r" ?[/,-] ?| ", text)}
    return None if points is None or other_points else RANK_OF_POINTS[points]


@lru_cache(maxsize=4096)
def play_of(text: str) -> str | None:
    """Parse a play into letters, such as `DS` for `double/stand`, or into an answer such as `Y`.

    A double or a surrender may lack what to do instead. What follows a split is for a game without
    doubling after it.
    """
    text, _ = _play_and_digit(text)
    if answer := _look_up(_ANSWERS, text):
        return answer
    parts = re.split(_LINK, text.replace(" down", ""))
    if any(re.sub(_ACTION, "", part) for part in parts):
        return None
    words = [word for part in parts for word in re.findall(_ACTION, part)]
    letters = "".join(_look_up(_ACTIONS, word) or "" for word in words)
    return letters if letters and re.fullmatch(_WHOLE_PLAY, letters) else None


def hits_from(text: str) -> int:
    """Parse the number of cards from which a play such as `S4` hits instead. It is 0 if none."""
    _, digit = _play_and_digit(text)
    return digit


@lru_cache(maxsize=4096)
def label_of(text: str) -> Label | None:
    """Parse a row's label, such as `16`, `H16`, `17+`, `5-8`, `A7 (18)`, `8s` or `4-card 16`."""
    if len(text) > _LONGEST_LABEL or _DECIMALS.search(text):
        return None
    text = re.sub(r"\.0$|:$|^\[|\]$", "", text.lower().replace("_", " "))
    if match := re.fullmatch(r"(.+?) ?\((.+)\)", text):
        return _parse_with_aside(*match.groups())
    if match := re.fullmatch("surrender[ :-]*(.+)", text):
        label = label_of(match[1])
        return label._replace(surrender=True) if label else None
    return _parse_span(text) or _parse_added(text) or _parse_with_kind(text)


def hand_of(text: str, kind: str | None = None) -> str | None:
    """Parse the label of one row, such as `pair A`. A bare number may be of this `kind`."""
    label = label_of(text)
    if not label or len(label.numbers) != 1:
        return None
    kind = label.kind or (kind if kind in _KINDS else HARD)
    return f"{label.added} {kind} {label.numbers[0]}".strip().replace("pair 11", "pair A")


@lru_cache(maxsize=4096)
def matchup_of(text: str) -> tuple[str, str] | None:
    """Split `A,7 vs 2` or `Insurance (vs A)` into the texts of the hand and the upcard."""
    match = re.fullmatch(rf"(.+?)[ (]*{_VERSUS} ?(.+?)[ )*]*", text, re.IGNORECASE)
    return (match[1], match[2]) if match else None


def is_insurance(text: str) -> bool:
    return bool(re.fullmatch(r"(take )?ins(\.|ure|urance)?", text.lower()))


@lru_cache(maxsize=4096)
def kind_of(text: str) -> str | None:
    """Parse the kind of hand that a field beside a label names: `soft`, `S` or `Soft totals`."""
    return _look_up(_KINDS, text.lower()) or heading_of(text)


def heading_of(text: str) -> str | None:
    """Parse the kind of block that a heading names, if it is short and names only one."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|_", " ", text)  # As in SoftTotals or soft_totals
    text = re.sub(r"\([^()]*\)", "", text).lower()
    kinds = set(re.findall("hard|soft(?!.?17)|pair", text))
    if len(text) > _LONGEST_LABEL or len(kinds) > 1:
        return None
    return _look_up(_HEADINGS, text)


def definitions_in(text: str) -> dict[str, str]:
    """Parse the letters of each code in a legend, such as `D = double, else hit` or `Hit (H)`."""
    text = "" if re.search(_EV, text) else text.lower()
    first = re.search(f"{_CODE_FIRST}|{_WORD_FIRST}", text)
    if first and first["word"]:
        return {code: _parse_meaning(word) for word, code in re.findall(_WORD_FIRST, text)}
    _, *parts = re.split(_CODE_FIRST, text)
    return dict(zip(parts[::2], map(_parse_meaning, parts[1::2]), strict=True))


def is_advice(text: str) -> bool:
    """Whether prose speaks of a hand against an upcard, as in `Surrender 16 vs 10`."""
    return bool(re.search(_ADVICE, text.lower())) and not re.search(_EV, text)


def names_an_action(text: str) -> bool:
    return bool(re.search(rf"\b(?:{_WORD})\b", text.lower()))


@lru_cache(maxsize=4096)
def _play_and_digit(text: str) -> tuple[str, int]:
    """Split `S4` into `s` and 4, less any marks. A play with no digit has 0."""
    text = re.sub(_UNDEALT, r"\1", text.lower().rstrip("*. "))
    text = re.sub(_FREE_MARK, "", text)
    match = re.fullmatch(_WITH_DIGIT, text)
    return (match[1], int(match[2])) if match else (text, 0)


def _parse_meaning(phrase: str) -> str:
    """Parse the action that a phrase starts with, and the one that it gives in its place."""
    instead = r"(?:\b(?:else|otherwise|or|not(?: allowed| possible)?)\b|/)[ ,]*(?:then )?"
    if_not_follows = r"(?=\w+ if not)"  # As in `double, hit if not allowed`
    words = re.findall(rf"(?:^|{instead}|{if_not_follows})({_WORD})\b", phrase)
    return "".join(_look_up(_LEGEND_WORDS, word) or "" for word in words[:2])


def _look_up(spellings: Mapping[T, str], text: str) -> T | None:
    """Find the first key whose pattern fits the whole text."""
    return next((key for key, words in spellings.items() if re.fullmatch(words, text)), None)


# The forms of a label


def _parse_span(text: str, kind: str | None = None) -> Label | None:
    return _parse_one_hand(text, kind) or _parse_open_ended(text, kind) or _parse_range(text, kind)


def _parse_one_hand(text: str, kind: str | None = None) -> Label | None:
    """Parse a total such as `16`, or two cards that make a pair or a soft hand."""
    if text in ("bj", "blackjack", "natural"):
        return Label(SOFT, (21,))
    is_pair_of_twos = text == "22" and kind not in (HARD, SOFT)
    if re.fullmatch(r"\d\d?", text) and int(text) <= _HIGHEST_TOTAL and not is_pair_of_twos:
        return Label(None, (int(text),))
    if match := re.fullmatch(rf"({_CARD})(?:'?s)?", text):  # `8s`, `Aces` or `T`
        text = f"{match[1]},{match[1]}"
    match = re.fullmatch(rf"({_CARD}) ?[,:/+&-]? ?({_CARD})", text)
    # Beside another number, a 1 or an 11 is no ace, but part of a total or of a range.
    if not match or (match[1] != match[2] and match[1].isdigit() and match[2].isdigit()):
        return None
    low, high = sorted(_look_up(_CARDS, card) or 0 for card in match.groups())
    if low == high:
        return Label(PAIR, (low,), cards=True)
    return Label(SOFT, (low + high,), cards=True) if high == ACE_POINTS else None


def _parse_open_ended(text: str, kind: str | None) -> Label | None:
    """Parse `17+`, `<9` or `8 or less`."""
    for pattern, (to_lowest, to_highest) in _OPEN_ENDED.items():
        match = re.fullmatch(pattern, text)
        if match and (hand := _parse_one_hand(match[1].strip(), kind)):
            (number,) = hand.numbers
            lowest = 0 if to_lowest is None else number + to_lowest
            highest = _HIGHEST_TOTAL if to_highest is None else number + to_highest
            return hand.between(lowest, highest)
    return None


def _parse_range(text: str, kind: str | None) -> Label | None:
    """Parse `5-8`, `A2 to A6` or `A,8-10`."""
    for dash in re.finditer(r" ?(?:-|~|to|through|\.\.) ?", text):
        first = _parse_one_hand(text[: dash.start()], kind)
        last = _parse_one_hand(text[dash.end() :], kind)
        if first and first.kind == SOFT:  # In `A,8-10`, the last hand shares the first's ace.
            last = _parse_one_hand(f"a{text[dash.end() :]}") or last
        if first and last and first.kind == last.kind:
            return first.between(*sorted(first.numbers + last.numbers))
    return None


def _parse_with_kind(text: str) -> Label | None:
    """Parse `H16`, `hard 5 - hard 8` or `18 soft`."""
    kind_first = re.fullmatch(rf"(?P<kind>{_KIND})[ :-]*(?P<span>.+)", text)
    match = kind_first or re.fullmatch(r"(?P<span>.+?)[ ,]*(?P<kind>hard|soft|pair)", text)
    if not match:
        return None
    kind = _look_up(_KINDS, match["kind"]) or HARD
    kind_again = rf"(?<=[ -])(?:{_KINDS[kind]}) ?(?=\d)"
    label = _parse_span(re.sub(kind_again, "", match["span"]), kind)
    return label._replace(kind=kind) if label and label.kind in (None, kind) else None


def _parse_added(text: str) -> Label | None:
    """Parse `4-card hard 16`, `free soft 18` or `doubled 12-16`."""
    match = re.fullmatch(_ADDED, text)
    if not match or not any(match.group("doubled", "free", "length")):
        return None
    label = label_of(match["rest"])
    length = f"{match['length']}-card" if match["length"] else None
    if not label or label.added or label.kind == PAIR or (match["doubled"] and length):
        return None
    return label._replace(added=" ".join(filter(None, (match["doubled"], match["free"], length))))


def _parse_with_aside(text: str, aside: str) -> Label | None:
    """Parse `18 (soft)` or `A7 (18)`. An aside may not be a condition, as `16 (3 cards)` is."""
    if aside in _KINDS:
        return label_of(f"{aside} {text}")
    for cards, totals in permutations([label_of(text), label_of(aside)]):
        if cards and totals and cards.cards and not totals.cards:
            pair_totals = tuple(12 if card == ACE_POINTS else 2 * card for card in cards.numbers)
            agree = totals.numbers == (pair_totals if cards.kind == PAIR else cards.numbers)
            return cards if agree else None
    return None
