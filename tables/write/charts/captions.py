"""The words around a published chart: its rules, its legend and what the game is worth."""

from __future__ import annotations

from statistics import NormalDist
from typing import NamedTuple

from ...errors import number
from ...game.actions import Action, actions_of
from ...game.cards import ACE, parse_cards
from ...game.definition import Hand, actions, longest_told_apart
from ...game.rules import Rules, is_infinite
from ...game.shorthand import NAMED_GAMES
from ...lazy import xr
from ...results.exceptions import exceptions_of
from ...results.kinds import has_insurance, insured_ev
from ...results.schema import rules_of
from ...strategy.cells import HANDS, three_card_rows
from ...strategy.policy import unplayed_columns
from ..labels import digits_for, short_percent
from .compact import Block, Code, codes_in, names_in

TITLE = "Blackjack strategy"
UNDEALT = "never dealt from this shoe"
SIXTEEN_V_TEN = ("hard 16", "10")

_DOUBLED_SIX = Hand(parse_cards("2,2,2"), doubles=1)
_ONCE_DOUBLED = {
    Action.DOUBLE: "to redouble is to double again",
    Action.SURRENDER: "to rescue is to give up half of the stake",
}
_BLOCK_NOTES = {
    "cards": "The number of cards can change the play: its row overrides that of the total.",
    "free": "A hand that a free split added risks nothing, and follows its own row if it has one.",
    "free-cards": "A free hand's row for its number of cards overrides its other rows.",
}
# These are kinds of game, which keep their names under any house's decks, soft 17 and redoubling.
_VARIANTS = ("free-bet", "spanish-21", "double-exposure")

_STAND_ON_16 = (
    "Against a 10, hard 16 is Rs, not the published Rh: "
    "with three or more cards, standing is better."
)
_MEAN = "A cell is a mean over its hands"
_WORTH_LISTING = 0.002  # In bets
_MOST_LISTED = 10


class Edge(NamedTuple):
    """What the game is worth, as in `House edge`, `0.193%` and `exact`."""

    whose: str
    size: str
    certainty: str


def title_of(rules: Rules) -> str:
    """A named game is called by its name."""
    names = (name for name in NAMED_GAMES if _is_called(name, rules))
    return next((f"{name.replace('-', ' ').title()} strategy" for name in names), TITLE)


def _is_called(name: str, rules: Rules) -> bool:
    named, own = Rules.parse(name).to_dict(), rules.to_dict()
    free = ("decks", "soft17", "doubles") if name in _VARIANTS else ()
    return all(named[rule] == own[rule] for rule in own if rule not in free)


def edge_of(table: xr.Dataset) -> Edge:
    ev = insured_ev(table).item()
    stderr = table.round_stderr.item()
    reach = NormalDist().inv_cdf((1 + _confidence(table)) / 2) * stderr
    whose = "Player's edge" if ev > 0 else "House edge"
    digits = digits_for(reach)
    interval = f"± {reach:.{digits}%} ({confidence_of(table)} confidence)"
    certainty = "exact" if is_exact(table) else interval
    if has_insurance(table):
        certainty += ", with insurance"
    return Edge(whose, f"{abs(ev):.{digits}%}", certainty)


def confidence_of(table: xr.Dataset) -> str:
    return short_percent(_confidence(table))


def is_exact(table: xr.Dataset) -> bool:
    return str(table.attrs["method"]) == "exact"


def count_trials(table: xr.Dataset) -> int:
    """All the trials behind a table. The actions of a cell share theirs."""
    names = [name for name in ("trials", "three_card_trials") if name in table]
    return sum(table[name].max("action").sum().item() for name in names)


def provenance(table: xr.Dataset) -> str:
    """How the table was made. It quotes attributes, which may hold any text."""
    maker = f"bjlab {table.attrs.get('bjlab_version', '')}".strip()
    if is_exact(table):
        return f"Solved exactly by {maker}"
    trials = count_trials(table)
    return f"Simulated by {maker}: {trials:,} trials, seed {table.attrs.get('seed', 'unknown')}"


def tie_meaning(table: xr.Dataset) -> str:
    return "a tie: two plays are equal" if is_exact(table) else "a tie: too close to call"


def legend(blocks: list[Block]) -> dict[Code, str]:
    """The meaning of each code that is shown, but for its digit, and then that of the empty one."""
    shown = {Code(code.play, free=code.free, doubled=code.doubled) for code in codes_in(blocks)}
    meanings = {}
    for code in sorted(shown, key=lambda code: (actions_of(code.play), code.free, code.doubled)):
        if code.play:
            meanings[plain_code(code)] = code.words
    if any(not code.play for code in shown):
        has_added = any(block.is_added for block in blocks)
        meanings[Code("")] = (
            "follow the row of its total" if has_added else "play the pair as its total"
        )
    return meanings


def plain_code(code: Code) -> Code:
    """Its key in the legend. To stand is the same after a double as before."""
    return Code(code.play, free=code.free, doubled=code.doubled and code.play not in ("S", ""))


def notes(blocks: list[Block], rules: Rules) -> list[str]:
    """A sentence on the digits, and those of each added block that is shown."""
    has_digits = any(code.hits_from for code in codes_in(blocks))
    sentences = ["A digit, as in S4, means: but hit with that many cards or more."] * has_digits
    sentences += filter(None, (block_note(block.name, rules) for block in blocks))
    longest = f"{longest_told_apart(rules)}-card"
    if not rules.charlie and any(longest in line.label for b in blocks for line in b.lines):
        sentences.append(f"The {longest} rows are for longer hands too.")
    return sentences


def else_notes(sixteen_v_ten: str, rules: Rules) -> list[str]:
    """Why this play of hard 16 against 10 is not that of published charts, if it is not."""
    applies = rules.surrender != "none" and three_card_rows(rules) and not is_infinite(rules)
    return [_STAND_ON_16] if sixteen_v_ten == "Rs" and applies else []


def block_note(name: str, rules: Rules) -> str:
    """What an added block is for. The usual ones need no note."""
    if name != "doubled":
        return _BLOCK_NOTES.get(name, "")
    choices = ", and ".join(_ONCE_DOUBLED[action] for action in choices_once_doubled(rules))
    never = " Never rescue a free double." * (rules.free_bets and rules.rescue)
    return f"After doubling, {choices}. Totals with no row stand.{never}"


def exceptions_note(table: xr.Dataset) -> str:
    """That a cell is a mean, and the hands of two cards that gain most by playing otherwise."""
    exceptions = exceptions_of(table)
    if exceptions is None:
        return f"{_MEAN}, and some may play otherwise. Solve this table again to see which."
    rules = rules_of(table)
    worthy = [each for each in exceptions if each.hand in HANDS and each.gain >= _WORTH_LISTING]
    if not worthy:
        return f"{_MEAN}. No starting hand gains {_WORTH_LISTING} bets by playing otherwise."
    by_action: dict[str, list[str]] = {}
    for each in worthy[:_MOST_LISTED]:
        name = names_in(rules, HANDS.index(each.hand))[Action[each.best.upper()]]
        deal = f"{each.cards} v {each.dealer or each.upcard}"
        by_action.setdefault(name, []).append(deal.replace(" ", "\N{NO-BREAK SPACE}"))
    listed = " ".join(f"{name.capitalize()} {'; '.join(own)}." for name, own in by_action.items())
    which = "most" if len(worthy) > _MOST_LISTED else f"{_WORTH_LISTING} bets or more"
    return f"{_MEAN}. On your first two cards, these gain {which} by playing otherwise. {listed}"


def column_notes(own: Rules, game: Rules) -> list[str]:
    """Why a chart, whose columns are those of `own`, lacks some that the game has."""
    sentences = []
    if own.hole_card != game.hole_card:
        sentences.append(
            f"This is a chart for --hole-card {own.hole_card}: it ignores what more the game shows."
        )
    for column in unplayed_columns(own):
        sentences.append(f"{column} is a blackjack, so it has no column.")
    return sentences


def choices_once_doubled(rules: Rules) -> list[Action]:
    """What a doubled hand may do besides standing."""
    return [action for action in actions(rules, _DOUBLED_SIX, ACE) if action != Action.STAND]


def _confidence(table: xr.Dataset) -> float:
    return number("the table's confidence", table.attrs["confidence"], 0, 1 - 1e-15)
