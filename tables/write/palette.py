"""The colour of each action, in the terminal, in a workbook, on the card and on the page.

Each fill is darker than the one before it by a clear step, so they stay apart in grey and for
every kind of colour blindness.
"""

from typing import NamedTuple

from ..game.actions import Action, actions_of


class Colours(NamedTuple):
    fill: str
    ink: str


COLOURS = {
    Action.HIT: Colours("#ffffff", "#111111"),
    Action.STAND: Colours("#f5d65b", "#111111"),
    Action.DOUBLE: Colours("#56b4e9", "#111111"),
    Action.SURRENDER: Colours("#c24e00", "#ffffff"),
    Action.SPLIT: Colours("#123a6b", "#ffffff"),
}

# The same fills, for pictures
NAVY = COLOURS[Action.SPLIT].fill
RUST = COLOURS[Action.SURRENDER].fill
SKY = COLOURS[Action.DOUBLE].fill
GOLD = COLOURS[Action.STAND].fill

# For text, for lesser text, and behind every other row
INK = "#111111"
FAINT = "#555555"
PANEL = "#eef2f7"

# On a dark page the commonest play recedes into the background, as it does on paper.
DARK_COLOURS = COLOURS | {Action.HIT: Colours("#14181f", "#e8ebf0")}

# Of a cell that is never dealt, where there is no hatching
UNDEALT_COLOURS = Colours("#dddddd", "#555555")


def colours_of(play: str) -> Colours:
    """Return the colours of a play's first action. An empty play is left white."""
    return COLOURS[actions_of(play)[0] if play else Action.HIT]


# From light to dark, for what has an order: a cell's margin, or the dealer's total.
SHADES = (
    Colours("#f4f8fc", "#111111"),
    Colours("#c5daee", "#111111"),
    Colours("#82b0d9", "#111111"),
    Colours("#3673b0", "#ffffff"),
    Colours("#123a6b", "#ffffff"),
)

# A browser that darkens pages by force turns dark letters white and pale fills dark. It leaves
# these fills alone, and white can be read on them.
FORCED_DARK_FILLS = {Action.STAND: "#8f7400", Action.DOUBLE: "#1f78b4"}
FORCED_DARK_SHADES = ("#14181f", "#1c2f47", "#24476f", "#2c5f98", "#3673b0")
