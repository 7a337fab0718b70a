"""The options that say how a counter counts, bets and plays."""

import re
from dataclasses import dataclass
from typing import Annotated

from cyclopts import Group, Parameter

from ....tables import InputError
from ....tables.counting.systems import CountingSystem, DeckEstimate, Rounding
from ...options import Count, Number, parse_numbers
from ...terminal.screen import note

_COUNTING = Group("Counting", sort_key=0)

RampText = Annotated[str, Parameter(allow_leading_hyphen=True, metavar="STEPS")]
Spread = Annotated[str, Parameter(metavar="LOW-HIGH")]
Several = Annotated[str, Parameter(metavar="X,...")]
Indices = Annotated[
    str | None,
    Parameter(
        metavar="NAME|FILE",
        help="illustrious-18, fab-4, both joined by +, a sheet, or a .nc file, whose rules, "
        "system and penetration become the defaults.",
    ),
]


@Parameter(name="*", group=_COUNTING)
@dataclass(frozen=True, kw_only=True)
class TagOptions:
    """What each card counts.

    Args:
        system: Refuse a run that was made with another. [default: the file's]
        tags: The same, as ten tags for A,2,...,9,T.
    """

    system: Annotated[str | None, Parameter(metavar="NAME")] = None
    tags: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None

    def resolve(self) -> CountingSystem:
        """The system that these options describe, where no stored result has a say."""
        return self.applied_to(CountingSystem())

    def applied_to(self, system: CountingSystem, /) -> CountingSystem:
        """The system, with what these options change."""
        changes = {name: value for name, value in vars(self).items() if value is not None}
        if "tags" in changes:
            if "system" in changes:
                raise InputError("--system and --tags both say what cards count: give one of them")
            changes["tags"] = _parse_tags(changes["tags"])
        elif "system" in changes:
            changes["tags"] = changes.pop("system")
        return CountingSystem(**vars(system) | changes)


@Parameter(name="*", group=_COUNTING)
@dataclass(frozen=True, kw_only=True)
class SystemOptions(TagOptions):
    """What each card counts, and how the true count is reckoned.

    Args:
        system: Hi-Lo, KO, Zen, Omega-II, Hi-Opt-II or Halves. [default: Hi-Lo, or the file's]
        tags: In place of --system, ten whole or half points, ace first: -1,1,1,1,1,1,0,0,0,-1.
        rounding: How the true count is made whole. [default: floor, or the file's]
        deck_estimate: Unseen decks, exactly or to a half. [default: exact, or the file's]
        start: The running count of a new shoe. [default: the file's, or by the tags and the shoe]
        true_count: Divide by the unseen decks. [default: the file's, or if the tags are balanced]
    """

    rounding: Rounding | None = None
    deck_estimate: DeckEstimate | None = None
    start: Number | None = None
    true_count: Annotated[bool | None, Parameter(negative="--no-true-count")] = None


@Parameter(name="*", group=_COUNTING)
@dataclass(frozen=True, kw_only=True)
class WongingOptions:
    """When the player sits in, and when the player leaves.

    Args:
        enter: Watch each shoe until the count reaches this.
        leave: Walk to a fresh shoe at this count or below.
        walk: The rounds whose time that takes. [default: 6]
    """

    enter: Count | None = None
    leave: Count | None = None
    walk: Count | None = None


NO_TAGS = TagOptions()
NO_SYSTEM = SystemOptions()
NO_WONGING = WongingOptions()


def parse_spread(text: str) -> tuple[int, int]:
    if not (ends := re.fullmatch(r"\s*(\d{1,12})\s*(?:[-–:]|to)\s*(\d{1,12})\s*", text)):
        raise InputError(f"a spread is the least and greatest whole bets, as in 1-12, not {text!r}")
    return int(ends[1]), int(ends[2])


def _parse_tags(text: str) -> tuple[float, ...]:
    """Many books put the ace last. Typed so, the nine gets the tag of the ten."""
    tags = CountingSystem(parse_numbers(text)).tags
    *_, nine, ten = tags
    if nine < 0 and nine <= ten:
        note(f"Note: tags go ace first, so here a nine counts {nine:g} and a ten {ten:g}.")
    return tags
