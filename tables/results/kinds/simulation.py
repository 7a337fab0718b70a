"""Results of play through whole shoes: a simulation, and the check of a table."""

from ..schema import Kind, Variable

SHARES = ("wins", "pushes", "losses", "naturals", "busts", "doubles", "splits")

SHOES = Kind(
    "shoes",
    {
        "ev": Variable((), "mean result of a round, per initial bet"),
        "stderr": Variable((), "standard error of ev, over shoes"),
        "ci_low": Variable((), "lower end of the interval for ev"),
        "ci_high": Variable((), "upper end of the interval for ev"),
        "sd": Variable((), "standard deviation of a round's result"),
        "rounds": Variable((), "rounds played", int),
        "shoes": Variable((), "shoes begun", int),
        "share": Variable(("event",), "share of rounds with this event"),
    },
    settings=("seed", "confidence"),
    labels={"event": SHARES},
    optional={
        "payoff_share": Variable(
            ("payoff",), "share of rounds with this net result, to 0.01 of a bet"
        ),
        "payoff_stderr": Variable(("payoff",), "its standard error, were rounds independent"),
        # If the luck was taken out
        "adjusted_ev": Variable((), "ev, with the luck of the cards taken out"),
        "adjusted_stderr": Variable((), "standard error of adjusted_ev, over shoes"),
        "adjusted_ci_low": Variable((), "lower end of the interval for adjusted_ev"),
        "adjusted_ci_high": Variable((), "upper end of the interval for adjusted_ev"),
        # With several spots
        "covariance": Variable((), "covariance of the results of two of the player's spots"),
        "covariance_stderr": Variable((), "standard error of covariance, over shoes"),
    },
)

_FAILURE = ("failure",)

CHECK = Kind(
    "check",
    {
        "passed": Variable((), "whether nothing failed", bool),
        "table_ev": Variable((), "the table's round_ev"),
        "table_stderr": Variable((), "the table's round_stderr"),
        "exact_ev": Variable((), "exact mean result of a round under the table's chart"),
        "cost": Variable((), "exact EV of basic strategy, less exact_ev"),
        "ev": Variable(
            (), "mean result of a round, less its luck, in a fixed number of rounds per shoe"
        ),
        "stderr": Variable((), "standard error of ev"),
        "cut_card_ev": Variable(
            (), "mean result of a round, less its luck, in shoes dealt to a cut card"
        ),
        "cut_card_stderr": Variable((), "standard error of cut_card_ev"),
        "cells_compared": Variable((), "cells whose played value was compared with shoes", int),
        "values_compared": Variable((), "stored values that were compared with exact ones", int),
        "failed_test": Variable(_FAILURE, "which test failed: plays, shoes or exact", str),
        "failed_cell": Variable(_FAILURE, "the cell that failed, or 'round'", str),
        "reason": Variable(_FAILURE, "what was found", str),
    },
    settings=("seed", "confidence", "rounds", "rounds_per_shoe", "penetration"),
    is_verdict=True,
)
