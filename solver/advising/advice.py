"""What is known about a hand, and the words in which a screen or a notebook says it."""

from dataclasses import dataclass

from ...tables.game.actions import DRAWS, Action
from ...tables.results.kinds import RESULTS

DIGITS = 14  # Any more would show only rounding, as in a natural that pays 1.4999999999999998.
PLAYED_OUT = (Action.STAND, *DRAWS)  # The actions that end in one win, push or loss
HEADER = ("Action", "EV", *map(str.capitalize, RESULTS))


@dataclass(frozen=True)
class Advice:
    """A hand's exact values, per initial bet: with the best play after, or a cell's by the chart.

    Attributes:
        cards: The hand, as in `"10,6"`, or a chart's row, as in `"hard 16"`.
        upcard: The dealer's card.
        total: As in `"hard 16"`, or `"natural"`.
        best: The name of the best action. A doubled hand's `surrender` is a rescue.
        values: The EV of each legal action, by name.
        bust: The chance that the next card busts the hand.
        chances: For standing, hitting and doubling, the chances to `win`, `push` and `lose`.
            A free hand can lose too, though that costs nothing.
        insurance: Its EV per unit staked, or None if it is not offered.
        peeked: Whether all but the insurance are given that the dealer has no natural.
        is_cell: Whether the figures are means over the hands of a cell, as a table's are.
        doubled: Whether the hand has doubled.
        charlie: Whether it holds so many cards that it has won.
        doubles: How often it has doubled. The values are of its whole stake.
        hole: The hole card or its group, as in `"2-6"`, or None if nothing is known of it.
    """

    cards: str
    upcard: str
    total: str
    best: str
    values: dict[str, float]
    bust: float
    chances: dict[str, dict[str, float]]
    insurance: float | None
    peeked: bool
    is_cell: bool = False
    doubled: bool = False
    charlie: bool = False
    doubles: int = 0
    hole: str | None = None

    def _repr_html_(self) -> str:
        from ...tables.write import notebook  # The command has no use for it.

        rows = [
            [notebook.action(action, name), *figures]
            for action, (name, *figures) in rows_of(self).items()
        ]
        facts, verdict = {"Hand": situation_of(self)}, verdict_of(self)
        return notebook.report(
            facts, header=HEADER, rows=rows, verdict=verdict, notes=notes_on(self)
        )


def situation_of(advice: Advice, *position: str) -> str:
    """As in `10,6 (hard 16) against 10, the dealer having no natural`."""
    doubled = f"doubled {advice.doubles} times" if advice.doubles > 1 else "doubled"
    marks = {doubled: advice.doubled, "a Charlie": advice.charlie}
    words = [advice.total, *position, *(mark for mark, applies in marks.items() if applies)]
    hand = advice.cards if advice.is_cell else f"{advice.cards} ({', '.join(words)})"
    peek = ", the dealer having no natural" if advice.peeked else ""
    hole = f" with {advice.hole} in the hole" if advice.hole else ""
    return f"{hand} against {advice.upcard}{hole}{peek}"


def rows_of(advice: Advice) -> dict[str, list[str]]:
    """Under `HEADER`, for each action from the best to the worst."""
    rows = {}
    for action, ev in sorted(advice.values.items(), key=lambda item: -item[1]):
        chances = advice.chances.get(action)
        shares = (f"{chances[result]:.2%}" if chances else "" for result in RESULTS)
        rows[action] = [_name(advice, action), f"{ev:+z.6f}", *shares]
    return rows


def verdict_of(advice: Advice) -> dict[str, str]:
    verdict = {"Best": _name(advice, advice.best)}
    if "hit" in advice.values:
        verdict["Next card"] = f"busts {advice.bust:.2%} of the time"
    if advice.insurance is not None:
        word = "take it" if advice.insurance > 0 else "decline it"
        verdict["Insurance"] = f"{advice.insurance:+z.6f} per unit staked: {word}"
    return verdict


def notes_on(advice: Advice) -> list[str]:
    if advice.is_cell:
        return [
            "These are means over the hands of the chart's cell, with the chart followed "
            "afterwards. Give the cards for one hand's own values."
        ]
    if (advice.upcard, advice.hole) in (("A", "T"), ("10", "A")):
        return ["The dealer has an ace and a ten, which is a natural in a game that has them."]
    return []


def _name(advice: Advice, action: str) -> str:
    return "rescue" if advice.doubled and action == "surrender" else action
