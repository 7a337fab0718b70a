"""The words of a chart, and how people spell them. Each function gives None for other text."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple, TypeVar

from ..game.actions import UNDEALT_MARK
from ..game.cards import Rank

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

ACE_POINTS = 11
_HIGHEST = 32  # Of the totals that a program may list
_LONGEST = 60  # Characters in a label or a heading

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
_OPEN_ENDED = {  # How far from the hand each end lies. None is for no end.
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
_LINK = r"[ /,()-]+|\b(?:if (?:allowed|possible)|if not|else|otherwise|or)\b"
_TWO_PLAYS = r"(?:[dpruh]|su?r|su|sp|dd|dbl?)(?: ?[/-] ?|,| or )(?:sp|[hsp])"  # As in `D-S`
_CODE = rf"(?<![\w'/])(?:{_TWO_PLAYS}|f?[dprsuh]{{1,3}}|sur|dbl?|y)(?![\w'/])"
_CODE_FIRST = rf"({_CODE})(?:[ =:>→-]|means|for)+(?=(?:{_WORD})\b)"
_WORD_FIRST = rf"\b(?P<word>(?:{_WORD})(?:,? (?:else|otherwise) (?:{_WORD}))?)[ =:(-]+(?=({_CODE}))"
_VERSUS = r"(?:versus|against|vs?\.?)"
_ADVICE = rf"(?:\d|\b[at]{{2}}\b).{{0,16}}(?<![a-z]){_VERSUS} ?(?:\w+ )?(?:{_CARD})\b"
# As on a casino's card: `FD` is a free double, and `S4` hits with four cards or more.
_FREE_MARK = "^f(?=[dp])"
_UNDEALT = f"^([fdhprs3-9-]+){re.escape(UNDEALT_MARK)}$"  # Only a code: `Hit?` is a heading.
_WITH_DIGIT = "(s|(?:d|r|dr|rd)[hs]?)([3-9])"  # Not H or P, since `H5` and `P8` are hands.
_ADDED = r"(?:(?P<doubled>doubled)|(?P<free>free))? ?(?:(?P<length>[3-9])[ -]?cards?)?[ :,]+(.+)"
_VALUE = r"[+-]\d\.\d{5}"  # A line with an EV is neither a legend nor advice.

T = TypeVar("T")


class Label(NamedTuple):
    """The hands that a row is for: `17+` has no kind, and the numbers from 17 up."""

    kind: str | None
    numbers: tuple[int, ...]
    cards: bool = False  # Whether it names cards. If not, a pair's numbers may be totals.
    surrender: bool = False  # Whether its row says only when to surrender, as `surrender16` does
    added: str = ""  # The kind of an added row, such as `4-card` or `free`

    def between(self, low: int, high: int) -> "Label | None":
        return self._replace(numbers=tuple(range(low, high + 1))) if low <= high else None


@lru_cache(maxsize=4096)
def upcard_of(text: str) -> Rank | None:
    """`7`, `Ace`, `vs 10` or `10/J/Q/K`."""
    if re.search(r"\.\d\d", text):  # A file of values has many thousands of these.
        return None
    text = re.sub(r"^(?:(?:dealer(?:'s)?|shows|upcard|vs?\.?)[ _]?)+|\.0$", "", text.lower())
    points = {_meaning(_CARDS, card) for card in re.split(r" ?[/,-] ?| ", text)}
    point = points.pop()
    return None if point is None or points else point - 2


@lru_cache(maxsize=4096)
def play_of(text: str) -> str | None:
    """The letters of a play, such as `DS` for `double/stand`, or an answer such as `Y`.

    A double or a surrender may lack what to do instead. What follows a split is for a game without
    doubling after it.
    """
    text, _ = _play_and_digit(text)
    if answer := _meaning(_ANSWERS, text):
        return answer
    parts = re.split(_LINK, text.replace(" down", ""))
    if any(re.sub(_ACTION, "", part) for part in parts):
        return None
    words = [word for part in parts for word in re.findall(_ACTION, part)]
    letters = "".join(_meaning(_ACTIONS, word) or "" for word in words)
    return letters if letters and re.fullmatch("(D|R|DR|RD)?P?[SH]?|R?PD[SH]?", letters) else None


def hits_from(text: str) -> int:
    """The cards from which a play such as `S4` hits instead, or 0."""
    return _play_and_digit(text)[1]


@lru_cache(maxsize=4096)
def label_of(text: str) -> Label | None:
    """`16`, `H16`, `17+`, `5-8`, `8 or less`, `A,7`, `A7 (18)`, `88`, `8s` or `4-card 16`."""
    if len(text) > _LONGEST:
        return None
    text = re.sub(r"\.0$|:$|^\[|\]$", "", text.lower().replace("_", " "))
    if found := re.fullmatch(r"(.+?) ?\((.+)\)", text):
        return _with_aside(*found.groups())
    if found := re.fullmatch("surrender[ :-]*(.+)", text):
        label = label_of(found[1])
        return label and label._replace(surrender=True)
    if label := _span(text) or _added_label(text):
        return label
    found = re.fullmatch(rf"(?P<kind>{_KIND})[ :-]*(?P<span>.+)", text)
    found = found or re.fullmatch(r"(?P<span>.+?)[ ,]*(?P<kind>hard|soft|pair)", text)
    if not found:
        return None
    kind = kind_of(found["kind"])
    label = _span(re.sub(rf"(?<=[ -])(?:{_KINDS[kind or HARD]}) ?(?=\d)", "", found["span"]), kind)
    return label._replace(kind=kind) if label and label.kind in (None, kind) else None


def hand_of(text: str, kind: str | None = None) -> str | None:
    """A label for one hand as a chart spells it, such as `pair A`. It may be of this `kind`."""
    label = label_of(text)
    if not label or label.added or len(label.numbers) != 1:
        return None
    kind = label.kind or (kind if kind in _KINDS else HARD)
    return f"{kind} {label.numbers[0]}".replace("pair 11", "pair A")


@lru_cache(maxsize=4096)
def matchup_of(text: str) -> tuple[str, str] | None:
    """The hand and the upcard, as they are spelled in `A,7 vs 2` or `Insurance (vs A)`."""
    match = re.fullmatch(rf"(.+?)[ (]*{_VERSUS} ?(.+?)[ )*]*", text, re.IGNORECASE)
    return (match[1], match[2]) if match else None


def is_insurance(text: str) -> bool:
    return bool(re.fullmatch(r"(take )?ins(\.|ure|urance)?", text.lower()))


def is_in_pair_column(kind: str, total: str, pair: str) -> bool:
    """Whether a row has its hand in the column for pairs, as `pair,NA,8` and `pair,16,8` have."""
    if total.lower() in NO_VALUE:
        return kind_of(kind) in (None, PAIR)
    says_less = re.fullmatch(r"(1?\d|2[02])(\.0)?", total) or not label_of(total)
    return bool(says_less and kind_of(kind) == PAIR and label_of(pair))


@lru_cache(maxsize=4096)
def kind_of(text: str) -> str | None:
    """The kind of hand that a field beside a label names: `soft`, `S` or `Soft totals`."""
    return _meaning(_KINDS, text.lower()) or heading_of(text)


def heading_of(text: str) -> str | None:
    """The kind of block that a title names, if it is short and names only one."""
    text = re.sub(r"\([^()]*\)", "", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|_", " ", text)).lower()
    if len(text) > _LONGEST or len(set(re.findall("hard|soft(?!.?17)|pair", text))) > 1:
        return None
    return _meaning(_HEADINGS, text)


def definitions_in(text: str) -> dict[str, str]:
    """The letters of each code in a legend, such as `D = double, else hit` or `Hit (H)`."""
    text = "" if re.search(_VALUE, text) else text.lower()
    first = re.search(f"{_CODE_FIRST}|{_WORD_FIRST}", text)
    if first and first["word"]:
        return {code: _letters(word) for word, code in re.findall(_WORD_FIRST, text)}
    _, *parts = re.split(_CODE_FIRST, text)
    return dict(zip(parts[::2], map(_letters, parts[1::2]), strict=True))


def is_advice(text: str) -> bool:
    """Whether prose speaks of a hand against an upcard, as in `Surrender 16 vs 10`."""
    return bool(re.search(_ADVICE, text.lower())) and not re.search(_VALUE, text)


def names_an_action(text: str) -> bool:
    return bool(re.search(rf"\b(?:{_WORD})\b", text.lower()))


def _play_and_digit(text: str) -> tuple[str, int]:
    text = re.sub(_UNDEALT, r"\1", text.lower().rstrip("*. "))
    text = re.sub(_FREE_MARK, "", text)
    found = re.fullmatch(_WITH_DIGIT, text)
    return (found[1], int(found[2])) if found else (text, 0)


def _added_label(text: str) -> Label | None:
    """`4-card hard 16`, `free soft 18` or `doubled 12-16`."""
    found = re.fullmatch(_ADDED, text)
    if not found or not any(found.groupdict().values()):
        return None
    label, length = label_of(found[4]), found["length"] and f"{found['length']}-card"
    if not label or label.added or label.kind == PAIR or (found["doubled"] and length):
        return None
    return label._replace(added=" ".join(filter(None, (found["doubled"], found["free"], length))))


def _letters(phrase: str) -> str:
    """The action that a phrase starts with, and the one that it gives in its place."""
    instead = r"(?:\b(?:else|otherwise|or|not(?: allowed| possible)?)\b|/)[ ,]*(?:then )?"
    words = re.findall(rf"(?:^|{instead}|(?=\w+ if not))({_WORD})\b", phrase)
    return "".join(_meaning(_LEGEND_WORDS, word) or "" for word in words[:2])


def _meaning(spellings: Mapping[T, str], text: str) -> T | None:
    return next((key for key, words in spellings.items() if re.fullmatch(words, text)), None)


def _span(text: str, kind: str | None = None) -> Label | None:
    return _one_hand(text, kind) or _open_ended(text, kind) or _range(text, kind)


def _one_hand(text: str, kind: str | None = None) -> Label | None:
    """A total such as `16`, or two cards that make a pair or a soft hand."""
    if text in ("bj", "blackjack", "natural"):
        return Label(SOFT, (21,))
    twos = text == "22" and kind not in (HARD, SOFT)
    if re.fullmatch(r"\d\d?", text) and int(text) <= _HIGHEST and not twos:
        return Label(None, (int(text),))
    if found := re.fullmatch(rf"({_CARD})(?:'?s)?", text):  # `8s`, `Aces` or `T`
        text = f"{found[1]},{found[1]}"
    found = re.fullmatch(rf"({_CARD}) ?[,:/+&-]? ?({_CARD})", text)
    # Beside another number, a 1 or an 11 is no ace, but part of a total or of a range.
    if not found or (found[1] != found[2] and found[1].isdigit() and found[2].isdigit()):
        return None
    low, high = sorted(_meaning(_CARDS, card) or 0 for card in found.groups())
    if low == high:
        return Label(PAIR, (low,), cards=True)
    return Label(SOFT, (low + high,), cards=True) if high == ACE_POINTS else None


def _open_ended(text: str, kind: str | None) -> Label | None:
    for pattern, (below, above) in _OPEN_ENDED.items():
        if (found := re.fullmatch(pattern, text)) and (end := _one_hand(found[1].strip(), kind)):
            (at,) = end.numbers
            low = 0 if below is None else at + below
            return end.between(low, _HIGHEST if above is None else at + above)
    return None


def _range(text: str, kind: str | None) -> Label | None:
    for gap in re.finditer(r" ?(?:-|~|to|through|\.\.) ?", text):
        first, last = _one_hand(text[: gap.start()], kind), _one_hand(text[gap.end() :], kind)
        if first and first.kind == SOFT:
            last = _one_hand(f"a{text[gap.end() :]}") or last  # `A,8-10`
        if first and last and first.kind == last.kind:
            return first.between(*sorted(first.numbers + last.numbers))
    return None


def _with_aside(text: str, aside: str) -> Label | None:
    """An aside may give the kind, or the same hands in other words, but not a condition."""
    if aside in _KINDS:
        return label_of(f"{aside} {text}")
    labels = label_of(text), label_of(aside)
    for cards, totals in (labels, labels[::-1]):
        if cards and totals and cards.cards and not totals.cards:
            doubled = tuple(12 if card == ACE_POINTS else 2 * card for card in cards.numbers)
            agree = totals.numbers == (doubled if cards.kind == PAIR else cards.numbers)
            return cards if agree else None
    return None
