"""Counting systems: the tag of each card, and the count that a player acts on."""

import re
from collections.abc import Iterable, Mapping, Sequence, ValuesView
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np

from ..errors import InputError, note_unused, number, of_kind, one_of, switch
from ..game.cards import DECK, by_card, by_rank
from ..game.rules import Rules, checked_rules, is_infinite

# For A, 2, ..., 9, T
NAMED_TAGS = {
    "Hi-Lo": (-1, 1, 1, 1, 1, 1, 0, 0, 0, -1),
    "KO": (-1, 1, 1, 1, 1, 1, 1, 0, 0, -1),
    "Zen": (-1, 1, 1, 2, 2, 2, 1, 0, 0, -2),
    "Omega II": (0, 1, 1, 2, 2, 2, 1, 0, -1, -2),
    "Hi-Opt II": (0, 1, 1, 2, 2, 1, 1, 0, 0, -2),
    "Halves": (-1, 0.5, 1, 1, 1.5, 1, 0.5, 0, -0.5, -1),
}
MAX_TAG = 12
SETTINGS = ("tags", "rounding", "deck_estimate")  # The attributes that record a system
BY_SHOE = ("start", "true_count")  # What a system may leave to the shoe
FROM_SHOE = "from_shoe"  # The attribute that lists which of BY_SHOE a result's shoe filled in

Rounding = Literal["floor", "round", "truncate"]
DeckEstimate = Literal["exact", "half"]

_ROUNDINGS = {
    "floor": np.floor,
    "round": lambda count: np.trunc(count + np.copysign(0.5, count)),
    "truncate": np.trunc,
}
_CARDS_IN_DECK = sum(DECK)
_HALF_DECK = _CARDS_IN_DECK // 2


@dataclass(frozen=True, init=False)
class CountingSystem:
    """How a player counts, as in `CountingSystem("Zen", rounding="truncate")`.

    Args:
        tags: Hi-Lo, KO, Zen, Omega II, Hi-Opt II or Halves, or else ten whole or half points, for
            A, 2, ..., 9, T. A Series or DataArray is read by its labels.
        rounding: How the count is made whole. `round` takes halves away from zero.
        deck_estimate: `half` takes the unseen cards to the nearest half deck, and at least one.
        start: The running count of a new shoe. None leaves it to the game: a true count then
            starts so as to end at zero, and an unbalanced one as one deck would from 0.
        true_count: Whether the running count is divided by the unseen decks. None does so if the
            tags sum to zero over a deck of 52, or over the game's shoe.

    Raises:
        InputError: If a name is unknown, or the tags are not ten whole or half points that differ.

    Example:
        >>> CountingSystem("Zen", rounding="truncate").tags[:4]
        (-1.0, 1.0, 1.0, 2.0)
    """

    tags: tuple[float, ...]
    rounding: Rounding
    deck_estimate: DeckEstimate
    start: float | None
    true_count: bool | None

    def __init__(
        self,
        tags: str | Sequence[float] = "Hi-Lo",
        *,
        rounding: Rounding = "floor",
        deck_estimate: DeckEstimate = "exact",
        start: float | None = None,
        true_count: bool | None = None,
    ) -> None:
        one_of("rounding", rounding, _ROUNDINGS)
        one_of("the deck estimate", deck_estimate, ("exact", "half"))
        tags = _checked_tags(_tags_named(tags) if isinstance(tags, str) else by_card(tags))
        # The class is frozen, so its fields are set through its dictionary.
        vars(self).update(tags=tags, rounding=rounding, deck_estimate=deck_estimate)
        vars(self)["start"] = None if start is None else _checked_start(start)
        vars(self)["true_count"] = None if true_count is None else switch("true count", true_count)

    @classmethod
    def recorded_in(cls, attrs: Mapping[Any, Any]) -> Self:
        """Read back the system that a result was made with.

        Args:
            attrs: The result's attributes, with `tags`, `rounding` and `deck_estimate`.

        Returns:
            The system.

        Raises:
            InputError: If they describe no system.

        Example:
            >>> CountingSystem.recorded_in(CountingSystem("KO").settings).name
            'KO'
        """
        try:
            tags = [float(tag) for tag in str(attrs["tags"]).split(",")]
        except ValueError:
            raise InputError(f"the recorded tags are not numbers: {attrs['tags']!r}") from None
        left_open = str(attrs.get(FROM_SHOE, "")).split(",")
        chosen: dict[str, Any] = {
            name: attrs.get(name) for name in BY_SHOE if name not in left_open
        }
        return cls(tags, rounding=attrs["rounding"], deck_estimate=attrs["deck_estimate"], **chosen)

    @property
    def settings(self) -> dict[str, Any]:
        """The attributes that record the system in a result.

        Example:
            >>> CountingSystem().settings["tags"]
            '-1,1,1,1,1,1,0,0,0,-1'
        """
        chosen = {name: value for name, value in vars(self).items() if value is not None}
        return chosen | {"system": self.name, "tags": _show_tags(self.tags)}

    @property
    def name(self) -> str:
        """The usual name of these tags, or else the tags themselves.

        Example:
            >>> CountingSystem("omega-2").name
            'Omega II'
        """
        names = (name for name, tags in NAMED_TAGS.items() if tags == self.tags)
        return next(names, f"tags {_show_tags(self.tags)}")

    @property
    def by_rank(self) -> np.ndarray:
        """The tags in the order of a chart's upcards: 2, ..., 9, T, A.

        Example:
            >>> CountingSystem().by_rank[-3:].tolist()
            [0.0, -1.0, -1.0]
        """
        return np.array(by_rank(self.tags))

    @property
    def imbalance(self) -> float:
        """The sum of the tags of one deck. A system in which it is zero is balanced.

        Example:
            >>> CountingSystem("KO").imbalance
            4.0
        """
        return float(self.by_rank @ DECK)

    def initial_count(self, cards: int) -> float:
        """Find where the count starts in a shoe of ordinary decks. `describe` does for any game.

        Args:
            cards: How many the shoe holds.

        Returns:
            The running count of a new shoe. Unless `start` is given, it is 0 for balanced tags.

        Example:
            >>> CountingSystem("KO").initial_count(6 * 52)
            -20
        """
        if self.start is not None:
            return self.start
        return _start_for(0 if self.true_count else self.imbalance, self.imbalance, cards)

    def count(self, running: Any, unseen: Any) -> np.ndarray:
        """Reckon the whole count that is acted on.

        Args:
            running: The running count, or an array of them.
            unseen: How many cards have not been seen, or an array of such numbers.

        Returns:
            The true count, or else the running count: see the class's `true_count`.

        Example:
            >>> CountingSystem().count(running=7, unseen=104).item()
            3
        """
        return _ROUNDINGS[self.rounding](unrounded_count(self, running, unseen)).astype(int)

    def middles(self, counts: np.ndarray) -> np.ndarray:
        """Find the middle of the unrounded counts that each whole count stands for.

        Args:
            counts: Whole counts.

        Returns:
            An unrounded count for each.

        Example:
            >>> import numpy as np
            >>> CountingSystem(rounding="truncate").middles(np.array([-1, 0, 1])).tolist()
            [-1.5, 0.0, 1.5]
        """
        if not is_true_counted(self):
            return counts.astype(float)
        shifts = {"floor": 0.5, "round": 0.0, "truncate": np.sign(counts) / 2}
        return counts + shifts[self.rounding]

    def confirm(self, other: "CountingSystem", source: object) -> None:
        """Refuse another system's tags, for counts or indices that were made with these.

        Args:
            other: The system that is asked for. It may round in another way.
            source: What was made with this one, to name in the message.

        Raises:
            InputError: If the tags differ.

        Example:
            >>> CountingSystem().confirm(CountingSystem(rounding="round"), "counts.nc")
        """
        if other.tags != self.tags:
            raise InputError(
                f"{source} was made with {self.name}, not {other.name}: "
                "leave the system out, or make it again with that one"
            )

    def describe(self, rules: Rules | str) -> str:
        """Put the system in words.

        Args:
            rules: The game or its shorthand. Its shoe may set how the count is kept.

        Returns:
            Its name, and how its count is reckoned.

        Example:
            >>> CountingSystem("KO").describe("6D")
            'KO, running count from -20'
        """
        system = in_shoe(self, checked_rules(rules))
        start = f"running count from {system.start:+g}" if system.start else "running count from 0"
        return f"{reckoning_of(system)}, {start}" if system.true_count else f"{self.name}, {start}"


def reckoning_of(system: CountingSystem) -> str:
    """Name a system, and say which count it acts on."""
    if not is_true_counted(system):
        return f"{system.name}, running count"
    rounded = {"floor": "floored", "round": "rounded", "truncate": "truncated"}[system.rounding]
    halves = ", decks to the nearest half" if system.deck_estimate == "half" else ""
    return f"{system.name}, true count {rounded}{halves}"


def system_of(system: CountingSystem | str | Sequence[float] | None) -> CountingSystem:
    """Take a system as a caller may give it. None is Hi-Lo."""
    if isinstance(system, CountingSystem):
        return system
    return CountingSystem() if system is None else CountingSystem(system)


def in_shoe(system: CountingSystem, rules: Rules) -> CountingSystem:
    """Fill in what a system leaves to the shoe: its start, and whether it is a true count."""
    shoe_total = float(system.by_rank @ rules.counts)
    cards = sum(rules.counts)
    start, is_true = usual_count(system.imbalance, shoe_total, cards, true_count=system.true_count)
    usual = replace(system, start=start, true_count=is_true)
    return usual if system.start is None else replace(usual, start=system.start)


def usual_count(
    imbalance: float, shoe_total: float, cards: int, *, true_count: bool | None = None
) -> tuple[float, bool]:
    """Choose a count's start, and whether it is a true count.

    The tags sum to `imbalance` over one deck, and to `shoe_total` over the shoe's `cards`.
    """
    if true_count is None:
        true_count = imbalance == 0 or shoe_total == 0
    if true_count or imbalance == 0:
        return -shoe_total, true_count  # So that it ends at zero
    return _start_for(imbalance, imbalance, cards), true_count  # It ends as one deck would from 0.


def _start_for(last: float, imbalance: float, cards: int) -> int:
    """Find the start from which so many cards of ordinary decks bring the count to `last`."""
    return round(last - imbalance * cards / _CARDS_IN_DECK)


def is_true_counted(system: CountingSystem) -> bool:
    return system.imbalance == 0 if system.true_count is None else system.true_count


def note_unused_reckoning(system: CountingSystem, rules: Rules) -> None:
    """Warn of a rounding or a deck estimate that a running count makes no use of."""
    system = in_shoe(system, rules)
    if not system.true_count:
        is_whole = not any(points % 1 for points in (*system.tags, system.start or 0))
        note_unused(
            f"{system.name} acts on the running count",
            deck_estimate=system.deck_estimate != "exact",
            rounding=system.rounding != "floor" and is_whole,
        )


def unrounded_count(system: CountingSystem, running: Any, unseen: Any) -> Any:
    """Reckon the count that is acted on, before it is made whole."""
    if system.deck_estimate == "half":
        unseen = _HALF_DECK * np.maximum((unseen + _HALF_DECK // 2) // _HALF_DECK, 1)
    # Multiplying first keeps a whole quotient exact, so it is not floored to the one below.
    return running * _CARDS_IN_DECK / np.maximum(unseen, 1) if is_true_counted(system) else running


def refuse_infinite(rules: Rules) -> None:
    if is_infinite(rules):
        raise InputError("an infinite shoe never changes, so it cannot be counted: give its decks")


def _tags_named(name: str) -> Sequence[float]:
    for known, tags in NAMED_TAGS.items():
        if _normalize_name(known) == _normalize_name(name):
            return tags
    raise InputError(f"there is no system {name!r}: give {', '.join(NAMED_TAGS)}, or ten tags")


def _normalize_name(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower()).replace("ii", "2")


def _checked_tags(tags: Sequence[float]) -> tuple[float, ...]:
    tags = tags.tolist() if isinstance(tags, np.ndarray) else tags
    of_kind("a system", tags, Sequence | ValuesView, "a name such as Hi-Lo, or a list of ten tags")
    if len(tags) != len(DECK):
        raise InputError(f"a system is ten tags, for A,2,...,9,T, but this has {len(tags)}")
    return checked_points(tags)


def checked_points(tags: Iterable[float]) -> tuple[float, ...]:
    """Check that tags are whole or half points that differ, however many there are."""
    checked = tuple(number("a tag", tag, -MAX_TAG, MAX_TAG) for tag in tags)
    for tag in checked:
        if tag % 0.5:
            raise InputError(f"tags are whole or half points, unlike {tag:g}: scale them")
    if len(set(checked)) == 1:
        raise InputError("tags that are all the same count nothing: give some cards another")
    return checked


def _checked_start(start: float) -> float:
    checked = number("the start of the count", start, -(10**6), 10**6)
    if checked % 0.5:
        raise InputError(f"the count starts at a whole or half point, not at {checked:g}")
    return checked if checked % 1 else int(checked)


def _show_tags(tags: Sequence[float]) -> str:
    return ",".join(f"{tag:zg}" for tag in tags)
