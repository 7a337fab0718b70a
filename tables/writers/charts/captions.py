"""The words around a published chart: its rules, its legend and what the game is worth."""

from __future__ import annotations

from ...chart import Chart
from ...labels import legend
from ...rules import Rules, is_infinite

TITLE = "Blackjack strategy"
NO_PLAY = "-"

_DOUBLING = {
    "any": "Double on any two cards",
    "9-11": "Double on 9 to 11 only",
    "10-11": "Double on 10 or 11 only",
}
_SURRENDER = {
    "none": "No surrender",
    "late": "Late surrender",
    "early": "Early surrender",
    "early-ten": "Early surrender, except against an ace",
}


def full_legend(chart: Chart) -> dict[str, str]:
    """The meaning of each play that the chart uses, the empty one included."""
    has_empty = any("" in row for row in chart.plays)
    return legend(chart) | ({"": "play the pair as its total"} if has_empty else {})


def rules_in_words(rules: Rules) -> list[str]:
    """A phrase for each rule that bears on the game."""
    return [
        _cards(rules),
        f"Dealer {rules.soft17}s{' on' * (rules.soft17 == 'stand')} soft 17",
        *_naturals(rules),
        _DOUBLING.get(rules.double, "No doubling"),
        *_splitting(rules),
        _SURRENDER[rules.surrender],
    ]


def _cards(rules: Rules) -> str:
    if rules.shoe is not None:
        return f"A shoe of {sum(rules.shoe):,} cards"
    if is_infinite(rules):
        return "Infinite decks"
    return f"{rules.decks} deck{'s' * (rules.decks != 1)}"


def _naturals(rules: Rules) -> list[str]:
    if not rules.naturals:
        return ["A two-card 21 is an ordinary 21"]
    peek = "Dealer peeks for blackjack" if rules.peek else "No peek for blackjack"
    return [f"Blackjack pays {rules.to_dict()['blackjack_pays']}", peek]


def _splitting(rules: Rules) -> list[str]:
    if rules.split_hands == 1:
        return ["No splitting"]
    das = "Double after a split" if rules.das else "No double after a split"
    resplit = "Resplit aces" if rules.resplit_aces else "Split aces once"
    return [
        *[das] * (rules.double != "none"),
        f"Split to {rules.split_hands} hands",
        *[resplit] * (rules.split_hands > 2),
        "Split aces may draw" if rules.hit_split_aces else "One card to split aces",
    ]
