"""The kinds of dataset for a side bet's par table, for its count, and for a game's par sheet."""

from ..game.cards import RANK_NAMES
from ..game.real_cards import PACK
from ..results.kinds import BUST_ODDS, OUTCOMES_WITH_22, RESULTS
from ..results.schema import Kind, Variable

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


# A game's par sheet.

_PAYOFF = ("payoff",)
_RESULT = ("result",)
_PLAY = ("playing",)
_CHANGE = ("change",)
_SIDE = ("side",)
_SIDE_ROW = ("side_row",)
_TEST = ("test",)
_VARIANT = ("other_game",)

PAR = Kind(
    "par",
    {
        "ev": Variable((), "exact mean result of a round off the top, per initial bet"),
        "variance": Variable((), "variance of that result"),
        "variance_stderr": Variable((), "standard error of variance, or 0 if it is exact"),
        "hit_frequency": Variable((), "chance that a round ends in a net win"),
        "most_won": Variable((), "the most that a round can win, or with splits a bound on that"),
        "most_lost": Variable((), "the most that a round can lose, likewise"),
        "split_chance": Variable((), "exact chance that a round is split"),
        "insurance_ev": Variable((), "mean result of insurance off the top, per unit staked"),
        "payoff_share": Variable(_PAYOFF, "chance of this net result"),
        "payoff_stderr": Variable(_PAYOFF, "its standard error, or 0 if it is exact"),
        "payoff_unsplit": Variable(_PAYOFF, "exact chance of this net result, with no split"),
        "result_share": Variable(_RESULT, "chance of a net win, push or loss"),
        "result_stderr": Variable(_RESULT, "its standard error, or 0 if it is exact"),
        # The sheet's own strategy comes first.
        "play_name": Variable(_PLAY, "a strategy", str),
        "play_ev": Variable(_PLAY, "its exact mean result"),
        "total_bet": Variable(_PLAY, "its mean stake, with doubles and splits"),
        "insurance_gain": Variable(_PLAY, "what it gains by insuring when the cards favour that"),
        "default_ev": Variable((), "exact mean result of basic strategy in the default game"),
        "changed_rule": Variable(_CHANGE, "a rule that is not the default game's", str),
        "effect_alone": Variable(_CHANGE, "what it alone adds to the default game's house edge"),
        "effect_in_turn": Variable(_CHANGE, "what it adds after the changes before it"),
        "dealer": BUST_ODDS.variables["dealer"],
        "dealer_overall": BUST_ODDS.optional["dealer_overall"],
        "side_name": Variable(_SIDE, "a side bet", str),
        "side_place": Variable(_SIDE_ROW, "which side bet this row is of, from 0", int),
        "side_outcome": Variable(_SIDE_ROW, "an outcome of that bet", str),
        "side_pays": Variable(_SIDE_ROW, "its odds to 1; 0 is a push, and -1 a loss"),
        "side_chance": Variable(_SIDE_ROW, "its exact chance"),
        "tested": Variable(_TEST, "a figure that was checked by dealing", str),
        "test_expected": Variable(_TEST, "the sheet's value for it"),
        "test_found": Variable(_TEST, "the value that dealing gave"),
        "test_allowed": Variable(_TEST, "by how much those may differ"),
        "passed": Variable((), "whether all are that close", bool),
        "cut_card_ev": Variable(
            (), "mean result of a round, less its luck, in shoes dealt to a cut card"
        ),
        "cut_card_stderr": Variable((), "standard error of cut_card_ev"),
    },
    settings=("seed", "rounds", "rounds_per_shoe", "penetration"),
    labels={"outcome": OUTCOMES_WITH_22, "result": RESULTS},
    is_verdict=True,
    optional={
        "side_terms": Variable(_SIDE, "the side bet in words", str),
        # For the default game, which has no changed rule
        "variant": Variable(_VARIANT, "that game with one rule changed, in shorthand", str),
        "variant_ev": Variable(_VARIANT, "exact mean result of its basic strategy"),
    },
)
