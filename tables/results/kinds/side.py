"""A side bet's par table, with a check by dealing or with what a counter wins."""

from ...game.cards import RANK_NAMES
from ...game.real_cards import PACK
from ..schema import Kind, Variable

_OUTCOME = ("outcome",)
_CARD = ("card",)
_COUNT = ("count",)

_PAR_TABLE = {
    "pays": Variable(_OUTCOME, "odds to 1; 0 is a push, and -1 a loss"),
    "chance": Variable(_OUTCOME, "exact chance of the outcome, off the top"),
    "contribution": Variable(_OUTCOME, "pays times chance: the outcome's share of ev"),
    "ev": Variable((), "mean result of a bet of 1"),
    "house_edge": Variable((), "minus ev"),
    "sd": Variable((), "standard deviation of the result of a bet of 1"),
    "hit_frequency": Variable((), "chance of a win, which a push is not"),
}

SIDE = Kind(
    "side",
    _PAR_TABLE,
    settings=("bet",),
    is_verdict=True,
    optional={
        # If rounds were dealt
        "dealt": Variable(_OUTCOME, "rounds with this outcome", int),
        "share": Variable(_OUTCOME, "share of rounds with this outcome"),
        "p_value": Variable(_OUTCOME, "chance of a share so far from chance, on either side"),
        "dealt_ev": Variable((), "mean result of the rounds dealt"),
        "dealt_stderr": Variable((), "standard error of dealt_ev, from the exact sd"),
        "passed": Variable((), "whether every share agrees with its chance", bool),
    },
)

COUNTERS = ("perfect", "tagged")
FIGURES = {  # Of each counter
    "frequency": "share of rounds in which it bets",
    "frequency_stderr": "standard error of that frequency",
    "edge": "mean result of its bets of 1; NaN if it makes none",
    "edge_stderr": "standard error of that edge",
    "win_per_100": "units won in 100 rounds, those sat out included",
    "win_stderr": "standard error of that win",
}

SIDE_COUNT = Kind(
    "side-count",
    {
        **_PAR_TABLE,
        "effect": Variable(_CARD, "change in ev when one such card leaves the shoe"),
        "tag": Variable(_CARD, "what the card adds to the running count"),
        "correlation": Variable((), "correlation of tag with effect, over the shoe"),
        "is_true_count": Variable((), "whether the count is per deck unseen, or running", bool),
        "start": Variable((), "the running count of a new shoe"),
        "trigger": Variable((), "the count from which betting wins most; NaN if none wins"),
        "frequency": Variable(_COUNT, "share of rounds dealt at this count"),
        "edge": Variable(_COUNT, "mean result of a bet of 1 at this count"),
        "stderr": Variable(_COUNT, "standard error of edge"),
        **{
            f"{counter}_{name}": Variable((), f"{counter} counter: {description}")
            for counter in COUNTERS
            for name, description in FIGURES.items()
        },
    },
    settings=("bet", "seed", "rounds", "penetration"),
    labels={"card": (*(card.in_letters for card in PACK), *RANK_NAMES)},
)
