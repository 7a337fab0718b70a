"""`Advice`: what is known about one hand, and its report."""

from dataclasses import dataclass, field, fields
from typing import Any

from ...tables import Rules
from ...tables.game.actions import EQUAL, LETTERS, Action
from ...tables.game.cards import ACE
from ...tables.game.definition import INSURANCE_STAKE, surrenders_before_peek
from ...tables.results.kinds import RESULTS
from ...tables.write.charts.compact import Code
from ...tables.write.labels import per_100_bet, rules_in_brief
from ...tables.write.report.document import Record, Report
from ...tables.write.report.parts import Block, Facts, Grid, number


@dataclass(frozen=True)
class Advice(Record):
    """A hand's exact values, per initial bet. The best play follows, or for a cell the chart.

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
        peeked: Whether the figures, except `insurance`, assume that the dealer has no natural.
        is_cell: Whether the figures are means over the hands of a cell, as a table's are.
        doubled: Whether the hand has doubled.
        charlie: Whether it holds so many cards that it has won.
        doubles: How often it has doubled. The values are of its whole stake.
        hole: The hole card or its group, as in `"2-6"`, or None if nothing is known of it.
        free: Whether a split added the hand, and the house staked it.
        split: Whether it is the first of two split hands.
        seen: The other cards that are out of the shoe.
        rules: The game, with those cards still in its shoe.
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
    free: bool = False
    split: bool = False
    seen: str = field(default="", compare=False)
    rules: Rules = field(default_factory=Rules, compare=False, repr=False)

    def report(self) -> Report:
        """Describe it, as `bjlab hand` does."""
        facts = {"Rules": rules_in_brief(self.rules), "Hand": self._situation()}
        if self.seen:
            facts["Seen"] = self.seen
        if "hit" in self.values:
            facts["Next card"] = f"busts {self.bust:.2%} of the time"
        if self.insurance is not None:
            choice = "take it" if self.insurance > 0 else "decline it"
            facts["Insurance"] = f"{self.insurance:+z.6f} per unit staked: {choice}"
        blocks = [self._answer(), Facts(facts), self._action_grid(), *self._notes()]
        return Report(f"{self.cards} against {self.upcard}", blocks)

    def json_fields(self) -> dict[str, Any]:
        """Return what `bjlab hand` prints for `--json`."""
        figures = {each.name: getattr(self, each.name) for each in fields(self)}
        del figures["rules"]
        # No chart splits better than the best play does, so `chart_split` is always null.
        return {"rules": self.rules.to_dict(), **figures, "chart_split": None}

    def _answer(self) -> str:
        """Say what to do, and what that is worth."""
        play = self._name_action(self.best)
        ev = self.values[self.best]
        if self.insurance is None or self._surrenders_early():
            instruction = f"{play.capitalize()}."
        elif self.insurance > 0:
            instruction = f"Take insurance, and {play}."
            if not self.peeked:
                ev += INSURANCE_STAKE * self.insurance
        else:
            instruction = f"Decline insurance, and {play}."
        result = f"{'lose' if ev < -EQUAL else 'win'} {per_100_bet(ev)}"
        if self.peeked:
            return (
                f"{instruction} If the dealer has no blackjack, "
                f"on this hand you {result}, on average."
            )
        return f"{instruction} You then {result}, on average."

    def _surrenders_early(self) -> bool:
        return self.best == "surrender" and surrenders_before_peek(self.rules, ACE)

    def _situation(self) -> str:
        """Describe the hand, as in `10,6 (hard 16) against 10, the dealer having no natural`."""
        traits = {
            self.total: True,
            "free": self.free,
            "split": self.split,
            "doubled": self.doubles == 1,
            f"doubled {self.doubles} times": self.doubles > 1,
            "a Charlie": self.charlie,
        }
        listed = ", ".join(trait for trait, applies in traits.items() if applies)
        hand = self.cards if self.is_cell else f"{self.cards} ({listed})"
        hole = f" with {self.hole} in the hole" if self.hole else ""
        peek = ", the dealer having no natural" if self.peeked else ""
        return f"{hand} against {self.upcard}{hole}{peek}"

    def _action_grid(self) -> Grid:
        """List the actions from the best to the worst."""
        rows = []
        for action, ev in sorted(self.values.items(), key=lambda item: -item[1]):
            name = Code(LETTERS[Action[action.upper()]], text=self._name_action(action))
            chances = self.chances.get(action)
            shares = [number(chances[result], ".2%") if chances else "" for result in RESULTS]
            rows.append([name, number(ev, "+z.6f"), *shares])
        return Grid(["Action", "EV", *map(str.capitalize, RESULTS)], rows)

    def _notes(self) -> list[Block]:
        notes: list[Block] = []
        if self.is_cell:
            notes.append(
                "These are means over the hands of the chart's cell, with the chart followed "
                "afterwards. Give the cards for one hand's own values."
            )
        elif (self.upcard, self.hole) in (("A", "T"), ("10", "A")):
            notes.append(
                "The dealer has an ace and a ten, which is a natural in a game that has them."
            )
        insurance_pays = self.insurance is not None and self.insurance > 0
        if insurance_pays and surrenders_before_peek(self.rules, ACE):
            notes.append("A hand that surrenders early is offered no insurance.")
        return notes

    def _name_action(self, action: str) -> str:
        return "rescue" if self.doubled and action == "surrender" else action
