"""The table, which both methods fill, and the sweep, which stacks many."""

from ..schema import Kind, Variable

CELL = ("hand", "upcard")
_VALUE = (*CELL, "action")

PLAY = Variable(CELL, "actions in order of preference; a cell with none follows its total", str)

TABLE = Kind(
    "table",
    {
        "ev": Variable(_VALUE, "mean result of this action, then the chart, per initial bet"),
        "stderr": Variable(_VALUE, "standard error of ev"),
        "ci_low": Variable(_VALUE, "lower end of the interval for ev"),
        "ci_high": Variable(_VALUE, "upper end of the interval for ev"),
        "trials": Variable(_VALUE, "trials behind ev; zero if it is exact", int),
        "play": PLAY,
        "tie": Variable(CELL, "whether the play cannot be told from the next best", bool),
        "frequency": Variable(CELL, "chance that a round starts with a choice in this cell"),
        "round_ev": Variable((), "mean result of a round off the top of the shoe"),
        "round_stderr": Variable((), "standard error of round_ev"),
    },
    settings=("method", "precision", "tolerance", "confidence"),
    has_added_rows=True,
    optional={
        "exceptions": Variable((), "hands whose best action is not their cell's, as JSON", str),
        "hand_costs": Variable((), "what each action costs with particular cards, as JSON", str),
        "three_card_ev": Variable(_VALUE, "ev of the three-card hands that follow this row"),
        "three_card_stderr": Variable(_VALUE, "standard error of three_card_ev"),
        "three_card_trials": Variable(_VALUE, "trials behind three_card_ev", int),
        "three_card_tie": Variable(CELL, "whether hit and stand tie on three cards", bool),
    },
)

SWEEP = Kind("sweep", TABLE.variables, TABLE.settings, stacked=True, optional=TABLE.optional)
