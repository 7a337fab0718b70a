"""The audit of a log of play."""

from ..game.cards import RANK_NAMES
from ..results.schema import Kind, Variable

ROLES = ("first cards", "player's draws", "upcard", "hole card", "dealer's draws", "all cards")
MEASURES = (*RANK_NAMES, "luck", "busts")
PATTERNS = CLUMPS, REPEATS, BIG_BETS, FACE_CARDS, SUITED_CARDS = (
    "clumps",
    "repeats",
    "big bets",
    "faces",
    "suits",
)

_FAULT = ("fault",)
_TEST = ("role", "measure")
_PATTERN = ("pattern",)
_MISTAKE = ("mistake",)

AUDIT = Kind(
    "audit",
    {
        "passed": Variable((), "whether the next three all hold, and any enough_rounds", bool),
        "rules_kept": Variable((), "whether no round has a fault", bool),
        "cards_fair": Variable((), "whether every test of the cards passed", bool),
        "cost_allowed": Variable((), "whether mistakes cost no more than any max_cost", bool),
        "rounds": Variable((), "rounds in the log", int),
        "fault_kind": Variable(_FAULT, "what went wrong", str),
        "fault_count": Variable(_FAULT, "rounds in which it did", int),
        "fault_line": Variable(_FAULT, "line of the first of them", int),
        "fault_reason": Variable(_FAULT, "its cards, and what was expected", str),
        "explanation": Variable((), "one change that leaves no fault, if any does", str),
        "cards": Variable(_TEST, "cards tested", int),
        "observed": Variable(_TEST, "cards of this rank, luck in initial bets, or busts"),
        "expected": Variable(_TEST, "the same, as expected from the cards left"),
        "allowed": Variable(_TEST, "how far observed may be from expected"),
        "p_value": Variable(_TEST, "bound on the chance that a fair log has a test so far out"),
        "bet": Variable((), "sum of the initial bets"),
        "net": Variable((), "sum of the results, which is edge - cost + luck"),
        "edge": Variable(
            (),
            "mean result of those bets off the top, under composition play, "
            "with insurance where a seen hole card makes it pay",
        ),
        "cost": Variable((), "what all the mistakes cost"),
        "luck": Variable((), "the rest of the net result"),
        "situation": Variable(_MISTAKE, "the hand and what was seen of the dealer", str),
        "chosen": Variable(_MISTAKE, "the action taken", str),
        "best": Variable(_MISTAKE, "the best action", str),
        "mistake_count": Variable(_MISTAKE, "times that it was made", int),
        "mistake_cost": Variable(_MISTAKE, "what they cost together"),
    },
    settings=("false_alarms",),
    labels={"role": ROLES, "measure": MEASURES},
    is_verdict=True,
    optional={
        "enough_rounds": Variable((), "whether the log has at least any min_rounds", bool),
        "inferred_rounds": Variable((), "rounds whose actions the log does not give", int),
        "unpriced_rounds": Variable((), "those of them that fit no play or several", int),
        "fault_shared": Variable(_FAULT, "what those rounds have in common, if anything", str),
        "pattern_kind": Variable(
            _PATTERN, f"what a further test is of: {', '.join(PATTERNS)}", str
        ),
        "pattern_name": Variable(_PATTERN, "which test of that kind it is", str),
        "pattern_finding": Variable(_PATTERN, "what it found, in words", str),
        "pattern_observed": Variable(_PATTERN, "the figure that it tests"),
        "pattern_expected": Variable(_PATTERN, "the same, as expected from the cards left"),
        "pattern_allowed": Variable(_PATTERN, "how far the first may be from the second"),
        "pattern_p_value": Variable(_PATTERN, "as p_value, with which it shares the false alarms"),
    },
)
