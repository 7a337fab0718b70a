"""What a chart or a sheet of indices leaves unsaid, and telling the user how it was taken."""

import textwrap

from ..errors import warn
from ..strategy.cells import HANDS, PAIR_ROWS, PAIR_TOTAL_ROWS, TOTALS, Row
from .sheets import Field
from .spellings import is_advice, names_an_action

_LONGEST_QUOTE = 100

# How sentences of write/charts/captions.py start. The first is under every chart that bjlab writes.
_OUR_FOOTNOTE = "In a soft total, an ace counts as 11"
_OUR_EXCEPTIONS = ("With three or more cards, ", "On your first two cards, ")


def warn_of(assumed: list[str]) -> None:
    """Give each assumption once, as a warning to the reader's caller."""
    for sentence in dict.fromkeys(assumed):
        warn(sentence)


def whole_play(letters: str, row: Row, assumed: list[str]) -> str:
    """Spell `DS` as `Ds`. A bare double or surrender gets a fallback, noted in `assumed`."""
    points, soft = TOTALS[row_of_total(row)]
    if letters.endswith("D"):
        assumed.append("A bare D falls back to stand on soft 18 and above, and otherwise to hit.")
        letters += "S" if soft and points >= 18 else "H"
    elif letters.endswith("R"):
        assumed.append("A bare surrender falls back to split on 8,8, stand from 17, otherwise hit.")
        if HANDS[row] == "pair 8":
            letters += "P"
        else:
            letters += "S" if points >= 17 else "H"
    return letters.capitalize()


def notes_on_advice(prose: list[Field]) -> list[str]:
    """Note that plays in prose are left out, if there are any.

    An introduction may speak of hands and upcards too, so the line that is quoted is the shortest
    that names an action.
    """
    advice = [line for line in _without_our_exceptions(prose) if is_advice(line.text)]
    if not advice:
        return []
    explicit = [line for line in advice if names_an_action(line.text)]
    line = min(explicit or advice, key=lambda line: len(line.text))
    quote = textwrap.shorten(line.text, _LONGEST_QUOTE, placeholder="...")
    return [f"Plays in prose are not read, such as {quote!r} at {line.place}."]


def _without_our_exceptions(prose: list[Field]) -> list[Field]:
    """Drop the exceptions under a chart that bjlab wrote, which is whole without them."""
    if not any(line.text.startswith(_OUR_FOOTNOTE) for line in prose):
        return prose
    kept = []
    is_exception = False
    for line in prose:
        is_exception = is_exception or line.text.startswith(_OUR_EXCEPTIONS)
        if not is_exception:
            kept.append(line)
        elif line.text.endswith("."):  # A terminal wraps the sentence over several lines.
            is_exception = False
    return kept


def row_of_total(row: Row) -> Row:
    """Return the row of a pair's total. Any other row is returned as it is."""
    return int(PAIR_TOTAL_ROWS[PAIR_ROWS.index(row)]) if row in PAIR_ROWS else row
