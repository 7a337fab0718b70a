"""`bjlab hand`, which takes its cards and its upcard as one run of words."""

import re
from collections.abc import Sequence
from typing import Annotated

from cyclopts import Parameter

from ...solver import advise
from ...tables import InputError
from .. import outputs
from ..options import NO_RULES, Json, Outputs, RuleOptions
from ..presenting import present

_HAND_AND_UPCARD = re.compile(
    r"""(?P<hand> (?!(hard|soft|pair)\ \S+$) .+?)  # "soft 18" alone has no upcard.
        (\ ?(vs?\.?|against)\ ? | \ )
        (?P<upcard> (hard\ |soft\ )? \S+ (\ with\ .+)?)""",
    re.IGNORECASE | re.VERBOSE,
)


def split_at_upcard(words: Sequence[str]) -> tuple[str, str]:
    """Divide words such as `16 10`, `soft 18 v A` or `16 10 with 2-6` into hand and upcard."""
    match = _HAND_AND_UPCARD.fullmatch(" ".join(" ".join(words).split()))
    if not match:
        raise InputError("give your hand and then the upcard, as in 10,6 10 or soft 18 v A")
    return match["hand"], match["upcard"]


def command(
    *cards: Annotated[str, Parameter(metavar="CARDS UPCARD")],
    hole: Annotated[str, Parameter(metavar="RANKS", show_default=False)] = "",
    seen: Annotated[str, Parameter(metavar="CARDS", show_default=False)] = "",
    doubled: Annotated[int, Parameter(count=True, show_default=False)] = 0,
    free: bool = False,
    split: bool = False,
    output: Outputs = (),
    json: Json = False,
    game: RuleOptions = NO_RULES,
) -> int:
    """Give the exact value of each action for one hand, as in: bjlab hand 10,6 10

    Args:
        cards: Your cards (10,6 or A7 or "K Q") or a total (16 or "soft 18"), then the upcard.
        hole: The hole card, or the ranks that it may have, as in 6 or 2-6.
        seen: Other cards that are out of the shoe, as in 5,5,K.
        doubled: The hand has doubled, for the last of its cards. Repeat it for each double.
        free: It is the hand that a split added, and the house has staked it.
        split: It is the first of two split hands. Type first the card that was split.
        output: .md .pdf .xlsx for the report. May be repeated.
    """
    hand, upcard = split_at_upcard(cards)
    outputs.prepare(kind=None, paths=output)
    advice = advise(
        hand,
        upcard,
        game.resolve(),
        hole=hole,
        seen=seen,
        doubled=doubled,
        free=free,
        split=split,
    )
    return present(advice, output, as_json=json)
