"""`bjlab hand`, which takes its cards and its upcard as one run of words."""

from typing import Annotated

from cyclopts import Parameter

from ...solver import advise
from ...tables import InputError
from .. import outputs
from ..options import NO_RULES, Json, Outputs, RuleOptions
from ..presenting import present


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
    words = [word for word in cards if word.lower() not in ("v", "vs")]
    if len(words) < 2:
        raise InputError("give your cards and then the upcard, as in: bjlab hand 10,6 10")
    *held, upcard = words
    outputs.prepare(None, output)
    advice = advise(
        " ".join(held),
        upcard,
        game.resolve(),
        hole=hole,
        seen=seen,
        doubled=doubled,
        free=free,
        split=split,
    )
    return present(advice, output, as_json=json)
