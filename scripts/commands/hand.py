"""`bjlab hand`."""

from dataclasses import asdict
from typing import Annotated

from cyclopts import Parameter

from ...solver import advise
from ...solver.advising.advice import HEADER, notes_on, rows_of, situation_of, verdict_of
from ...tables import InputError
from ..options import NO_RULES, Json, RuleOptions
from ..terminal.screen import columns, facts, print_json, show


def command(
    *cards: Annotated[str, Parameter(metavar="CARDS UPCARD")],
    hole: Annotated[str, Parameter(metavar="RANKS", show_default=False)] = "",
    seen: Annotated[str, Parameter(metavar="CARDS", show_default=False)] = "",
    doubled: Annotated[int, Parameter(count=True, show_default=False)] = 0,
    free: bool = False,
    split: bool = False,
    json: Json = False,
    game: RuleOptions = NO_RULES,
) -> None:
    """Give the exact value of each action for one hand, as in: bjlab hand 10,6 10

    Args:
        cards: Your cards (10,6 or A7 or "K Q") or a total (16 or "soft 18"), then the upcard.
        hole: The hole card, or the ranks that it may have, as in 6 or 2-6.
        seen: Other cards that are out of the shoe, as in 5,5,K.
        doubled: The hand has doubled, for the last of its cards. Repeat it for each double.
        free: It is the hand that a split added, and the house has staked it.
        split: It is the first of two split hands. Type first the card that was split.
    """
    words = [word for word in cards if word.lower() not in ("v", "vs")]
    if len(words) < 2:
        raise InputError("give your cards and then the upcard, as in: bjlab hand 10,6 10")
    rules = game.resolve()
    position = {"doubled": doubled, "free": free, "split": split}
    advice = advise(" ".join(words[:-1]), words[-1], rules, hole=hole, seen=seen, **position)
    if json:
        # No chart splits better than the best play does, so `chart_split` is always null.
        print_json(rules, seen=seen, chart_split=None, **position | asdict(advice))
        return
    situation = situation_of(advice, *(word for word in ("free", "split") if position[word]))
    summary = {"Rules": str(rules), "Hand": situation} | ({"Seen": seen} if seen else {})
    table = columns(list(HEADER), rows_of(advice).values())
    show(facts(summary), "", table, "", facts(verdict_of(advice)))
    for sentence in notes_on(advice):
        show("", sentence)
