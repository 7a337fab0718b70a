"""The words around a published chart: its title, house edge, legend, advice and notes."""

from __future__ import annotations

from typing import NamedTuple

from ...errors import number
from ...game.actions import Action, actions_of
from ...game.cards import ACE, parse_cards
from ...game.definition import Hand, actions, longest_told_apart
from ...game.hole_groups import HIDDEN, SHOWN
from ...game.rules import Rules, is_infinite
from ...game.shorthand import NAMED_GAMES
from ...game.sights import WITH
from ...lazy import xr
from ...results.exceptions import exceptions_of, three_card_exceptions
from ...results.intervals import half_width_of
from ...results.kinds import has_insurance, insured_ev
from ...results.schema import rules_of
from ...strategy.cells import HANDS, three_card_rows
from ...strategy.insurance import offers_of, when_to_insure
from ...strategy.policy import unplayed_columns
from ..labels import digits_for, dollars, short_percent
from .compact import Block, Code, action_names, codes_in

UNDEALT = "never dealt from this shoe"
SIXTEEN_V_TEN = ("hard 16", "10")
SOFT_ROWS = "In a soft total, an ace counts as 11. Soft 12 is two aces that you do not split."

# These are kinds of game, which keep their names under any house's decks, soft 17 and redoubling.
_VARIANTS = ("free-bet", "spanish-21", "double-exposure")

_LEAST_GAIN = 0.002  # In bets. A two-card exception that gains less is not worth learning.
_MOST_EXCEPTIONS = 10  # In one sentence

_ANY_DOUBLED_HAND = Hand(parse_cards("2,2,2"), doubles=1)
_ONCE_DOUBLED = {
    Action.DOUBLE: "to redouble is to double again",
    Action.SURRENDER: "to rescue is to give up half of the stake",
}
_BLOCK_NOTES = {
    "cards": "The number of cards can change the play: its row overrides that of the total.",
    "free": "A hand that a free split added risks nothing, and follows its own row if it has one.",
    "free-cards": "A free hand's row for its number of cards overrides its other rows.",
}
_CARD_NAMES = {"A": "an ace", "T": "a ten-value card (10, J, Q or K)"}
_STAND_ON_16 = (
    "Against a 10, hard 16 is Rs, not the published Rh: "
    "with three or more cards, standing is better."
)


# The game, and how its table was made


class Edge(NamedTuple):
    """What a game is worth to a player who follows its chart."""

    headline: str  # As in `House edge 0.193%`
    in_money: str  # As in `You lose $0.19 per $100 bet`
    certainty: str  # `exact`, or an interval


def title_of(rules: Rules) -> str:
    """Title a chart, by the name of its game if it has one."""
    for name in NAMED_GAMES:
        if _is_called(name, rules):
            return f"{name.replace('-', ' ').title()} strategy"
    return "Blackjack strategy"


def _is_called(name: str, rules: Rules) -> bool:
    named_game = Rules.parse(name).to_dict()
    may_differ = ("decks", "soft17", "doubles") if name in _VARIANTS else ()
    return all(
        named_game[rule] == value or rule in may_differ for rule, value in rules.to_dict().items()
    )


def edge_of(table: xr.Dataset) -> Edge:
    """Put a table's EV in words, with any insurance that its chart advises."""
    ev = insured_ev(table).item()
    half_width = half_width_of(table.round_stderr.item(), _confidence(table))
    digits = digits_for(half_width)
    interval = f"± {half_width:.{digits}%} ({confidence_of(table)} confidence)"
    certainty = "exact" if is_exact(table) else interval
    if has_insurance(table):
        certainty += ", with insurance"
    whose, verb = ("Player's", "win") if ev > 0 else ("House", "lose")
    return Edge(
        headline=f"{whose} edge {abs(ev):.{digits}%}",
        in_money=f"You {verb} {dollars(100 * abs(ev), cents=True)} per $100 bet",
        certainty=certainty,
    )


def confidence_of(table: xr.Dataset) -> str:
    return short_percent(_confidence(table))


def _confidence(table: xr.Dataset) -> float:
    return number("the table's confidence", table.attrs["confidence"], 0, 1 - 1e-15)


def is_exact(table: xr.Dataset) -> bool:
    return str(table.attrs["method"]) == "exact"


def count_trials(table: xr.Dataset) -> int:
    """Count all the trials behind a table. The actions of a cell share theirs."""
    names = [name for name in ("trials", "three_card_trials") if name in table]
    return sum(table[name].max("action").sum().item() for name in names)


def provenance(table: xr.Dataset) -> str:
    """Say how a table was made. This quotes its attributes, which may hold any text."""
    maker = f"bjlab {table.attrs.get('bjlab_version', '')}".strip()
    if is_exact(table):
        return f"Solved exactly by {maker}"
    trials = count_trials(table)
    return f"Simulated by {maker}: {trials:,} trials, seed {table.attrs.get('seed', 'unknown')}"


# Advice: what a player should do that no cell says


def advise_on_insurance(rules: Rules) -> list[str]:
    """Say when to insure, in a game that offers it."""
    offers = offers_of(rules)
    is_offered = offers.chances.any(axis=(1, 2))  # By sight
    ever_pays = offers.pays.any(axis=(1, 2))
    sentences = when_to_insure(rules)
    if (is_offered & ~ever_pays).any():
        sentences.append("Otherwise, never take it." if sentences else "Never take insurance.")
    return [" ".join(sentences)] if sentences else []


def advise_on_exceptions(table: xr.Dataset) -> list[str]:
    """Say which hands do better by departing from a table's chart."""
    longer_hands = [
        _instruct(exception.best, exception.hand, exception.upcard)
        for exception in three_card_exceptions(table)
    ]
    sentences = [_list_exceptions("With three or more cards", longer_hands)] if longer_hands else []
    return [*sentences, _advise_on_two_cards(table)]


def _advise_on_two_cards(table: xr.Dataset) -> str:
    exceptions = exceptions_of(table)
    if exceptions is None:
        return "A few hands may do better by another play: solve this table again to see which."
    rules = rules_of(table)
    instructions = []
    for exception in exceptions:
        if exception.hand in HANDS and exception.gain >= _LEAST_GAIN:
            names = action_names(rules, HANDS.index(exception.hand))
            action = names[Action[exception.best.upper()]]
            dealer = exception.dealer or exception.upcard
            instructions.append(_instruct(action, exception.cards, dealer))
    if not instructions:
        return "Play by your total: the exact cards hardly matter in this game."
    return _list_exceptions("On your first two cards", instructions)


def _instruct(action: str, hand: str, dealer: str) -> str:
    """Word one exception, as in `stand on soft 18 against an ace`."""
    verb = "stand on" if action == str(Action.STAND) else action
    if dealer == "A":
        dealer = "an ace"
    elif WITH in dealer:
        dealer += " in the hole"
    return f"{verb} {hand} against {dealer}"


def _list_exceptions(occasion: str, instructions: list[str]) -> str:
    """Make one sentence of the first instructions, which gain most, grouped by their action."""
    listed = sorted(instructions[:_MOST_EXCEPTIONS], key=lambda words: words.split()[0])
    if left_out := len(instructions) - len(listed):
        listed.append(f"and {left_out} more of less worth, not listed")
    return f"{occasion}, {'; '.join(listed)}."


# The legend, and the notes on how to read a chart


def legend(blocks: list[Block]) -> dict[Code, str]:
    """Give the meaning of each code that is shown, without its digit. The empty code comes last."""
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
    """Return a code's key in the legend. To stand is the same after a double as before."""
    return Code(code.play, free=code.free, doubled=code.doubled and code.play not in ("S", ""))


def tie_meaning(table: xr.Dataset) -> str:
    return "a tie: two plays are equal" if is_exact(table) else "a tie: too close to call"


def row_notes(blocks: list[Block], rules: Rules) -> list[str]:
    """Explain the soft rows, any digits, and each added block that is shown."""
    sentences = [SOFT_ROWS]
    if any(code.hits_from for code in codes_in(blocks)):
        sentences.append("A digit, as in S4, means: but hit with that many cards or more.")
    sentences += filter(None, (block_note(block.name, rules) for block in blocks))
    longest = f"{longest_told_apart(rules)}-card"
    labels = [line.label for block in blocks for line in block.lines]
    if not rules.charlie and any(longest in label for label in labels):
        sentences.append(f"The {longest} rows are for longer hands too.")
    return sentences


def block_note(name: str, rules: Rules) -> str:
    """Say what an added block is for. The usual ones need no note."""
    if name != "doubled":
        return _BLOCK_NOTES.get(name, "")
    choices = ", and ".join(_ONCE_DOUBLED[action] for action in choices_once_doubled(rules))
    note = f"After doubling, {choices}. Totals with no row stand."
    if rules.free_bets and rules.rescue:
        note += " Never rescue a free double."
    return note


def choices_once_doubled(rules: Rules) -> list[Action]:
    """List what a doubled hand may do besides standing."""
    return [action for action in actions(rules, _ANY_DOUBLED_HAND, ACE) if action != Action.STAND]


def column_notes(charted: Rules, game: Rules) -> list[str]:
    """Explain a chart's columns. It is for the `charted` rules, and the `game` may show more."""
    sentences = explain_hole_groups(charted)
    if charted.hole_card != game.hole_card:
        sentences.append(
            f"This is a chart for --hole-card {charted.hole_card}: "
            "it ignores what more the game shows."
        )
    for column in unplayed_columns(charted):
        sentences.append(f"{column} is a blackjack, so it has no column.")
    return sentences


def explain_hole_groups(rules: Rules) -> list[str]:
    """Say what names such as `T` and `A-9` mean, if the game has them."""
    if rules.hole_card in (HIDDEN, SHOWN):
        return []
    meanings = []
    for name in rules.hole_card.split(","):
        if not name.isdigit():
            meanings.append(f"{name} is {' or '.join(map(_spell_run, name.split('+')))}")
    return [f"You know the hole card's group: {'; '.join(meanings)}."]


def _spell_run(run: str) -> str:
    """Spell out one rank, such as `T`, or a run of them, such as `A-9`."""
    ends = [_CARD_NAMES.get(end, end) for end in run.split("-")]
    return ends[0] if len(ends) == 1 else f"any card from {ends[0]} to {ends[1]}"


def else_notes(sixteen_v_ten: str, rules: Rules) -> list[str]:
    """Explain the play of hard 16 against 10, if its "else" is not that of published charts."""
    if sixteen_v_ten != "Rs" or rules.surrender == "none" or is_infinite(rules):
        return []
    return [_STAND_ON_16] if three_card_rows(rules) else []
