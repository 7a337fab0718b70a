"""Groups of ranks that a hole card is known to lie in, as people type them: `A-3,4-9,T`."""

import re
from itertools import groupby

from ..errors import InputError
from .cards import ACE, RANK_NAMES, RANKS, TEN, Cards, Rank, ace_first, parse_cards

HIDDEN = "hidden"
SHOWN = "shown"

_RANK = "(?:10|[2-9TJQKA])"
_GROUP = rf"{_RANK}(?:[-+]{_RANK})*"
GROUPS = rf"{_GROUP}(?:,{_GROUP})*"  # Matches a list of groups, in upper case

_ACE_FIRST = ace_first(RANKS)


def checked_hole_card(typed: object) -> str:
    """Return `hidden`, `shown`, or groups that cover each rank once, in their one spelling."""
    text = re.sub(r"\s", "", str(typed))
    if text.lower() in (HIDDEN, SHOWN):
        return text.lower()
    if not re.fullmatch(GROUPS, text.upper()):
        raise InputError(
            f"the hole card is hidden, shown, or known by groups as in A-3,4-9,T, not {typed!r}"
        )
    groups = groups_in(text)
    for rank in _ACE_FIRST:
        times = sum(rank in group for group in groups)
        if times != 1:
            fault = "repeat" if times else "miss"
            raise InputError(
                f"the hole card's groups {fault} the {_name(rank)}: give each rank once"
            )
    groups.sort(key=lambda group: min(map(_ACE_FIRST.index, group)))
    return ",".join(map(show_group, groups)) if len(groups) > 1 else HIDDEN


def groups_in(text: str) -> list[Cards]:
    return [parse_group(group) for group in text.split(",")]


def parse_group(typed: object) -> Cards:
    """Read the ranks of `6`, `2-6`, `T-A` or `A+7-9`. An ace may start a range or end it."""
    text = re.sub(r"\s", "", str(typed)).upper()
    ranks = set()
    for run in re.split("[+,]", text):
        ends = [parse_cards(end) for end in run.split("-")]
        if len(ends) > 2 or any(len(end) != 1 for end in ends):
            raise InputError(f"{typed!r} is neither a card nor a range of them, such as 2-6")
        (low,) = ends[0]
        (high,) = ends[-1]
        order = _ACE_FIRST if low == ACE else tuple(RANKS)
        if order.index(low) > order.index(high):
            raise InputError(f"the range {run} runs downward: give its lowest card first")
        ranks.update(order[order.index(low) : order.index(high) + 1])
    return tuple(sorted(ranks))


def show_group(ranks: Cards) -> str:
    """Write ranks as runs joined by `+`, as in `A+7-9`."""
    runs = []
    for is_in_group, neighbours in groupby(_ACE_FIRST, lambda rank: rank in ranks):
        if is_in_group:
            first, *others = map(_name, neighbours)
            runs.append(f"{first}-{others[-1]}" if others else first)
    return "+".join(runs)


def _name(rank: Rank) -> str:
    return "T" if rank == TEN else RANK_NAMES[rank]
