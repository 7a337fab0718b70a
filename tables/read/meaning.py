"""From what a file says to a whole chart, and the assumptions that it took to get there."""

from collections.abc import Iterator, Mapping, Sequence

from ..errors import InputError
from ..game.actions import Action, actions_of, describe_play, is_play
from ..game.cards import PIPS, RANKS, SIX, Total, parse_cards
from ..game.dealer import dealer_hits
from ..game.definition import Hand, actions, step
from ..game.hole_groups import checked_hole_card
from ..game.rules import Rules
from ..game.sights import WITH, sights_labelled
from ..strategy.cells import BLOCKS, HANDS, PAIR_ROWS, AddedRow, Row, added_rows, every_added_row
from ..strategy.chart import Chart, chart_with_rows, undealt_play
from ..strategy.policy import rules_with_columns, unplayed_columns
from .assumptions import notes_on_advice, row_of_total, whole_play
from .grids import Entry, unknown_hand
from .sheets import Field
from .spellings import (
    ACE_POINTS,
    HARD,
    NO,
    NO_PLAY,
    PAIR,
    RANK_OF_POINTS,
    SOFT,
    SURRENDER,
    YES,
    YES_IF_DAS,
    Label,
    definitions_in,
    hits_from,
    label_of,
    play_of,
)

Place = tuple[str, str]  # The labels of a row and a column

_SOFT_12 = HANDS.index("soft 12")
_ACES = HANDS.index("pair A")
_TENS = HANDS.index("pair 10")
_REQUIRED_ROWS = {  # The rows that never go without saying
    HARD: range(HANDS.index("hard 12"), HANDS.index("hard 17")),
    SOFT: range(HANDS.index("soft 13"), HANDS.index("soft 19")),
}
_ANSWERS = (YES, NO, YES_IF_DAS, NO_PLAY)
_SPLIT_ELEVEN = Hand(parse_cards("6,5"), hands=2)  # If any split hand may double, this one may.


class Interpreter:
    """Makes the `chart()` of some entries, and meanwhile collects what is `assumed`."""

    def __init__(self, entries: list[Entry], prose: list[Field], rules: Rules) -> None:
        self.assumed = notes_on_advice(prose)
        self._assume = self.assumed.append
        self._rules = rules
        self._columns = _find_columns(entries)
        self._left_out = _find_columns_left_out(entries, self._columns, rules)
        self._entries = entries + self._copy_entries(entries)
        self._plays: dict[Place, tuple[str, Field]] = {}  # Each with the field that gave it
        self._legend = {
            code: (letters, line)
            for line in prose
            for code, letters in definitions_in(line.text).items()
        }
        self._stars_are_ties = any("a tie" in line.text for line in prose)
        # What the label of a pair means may depend on the other pairs.
        pairs = [entry for entry in entries if _read_label(entry).kind == PAIR]
        totals = (pair.label for pair in pairs if _read_label(pair).numbers[0] > ACE_POINTS)
        self._pair_total = next(totals, None)  # A label such as 16, if pairs go by their totals
        self._has_pair_33 = any(pair.label.text == "33" for pair in pairs)
        soft_plays = {play_of(pair.play.text) for pair in pairs if pair.kind == SOFT}
        self._soft_block_splits = not soft_plays.isdisjoint({"P", YES})

    def chart(self) -> Chart:
        surrenders = _block_of_surrenders(self._entries)
        for entry in self._entries:
            if not (surrenders and _is_for_surrender(entry)):
                for hand in self._hands(entry):
                    self._record_play(hand, entry)
        grid = [self._whole_row(row) for row in range(len(HANDS))]
        for entry in filter(_says_surrender, surrenders):
            self._add_surrender(grid, entry)
        if set(grid[_ACES]) == {"S"}:
            self._assume("S is stand, even on a pair of aces. A split is P.")
        chart = chart_with_rows(HANDS, grid, self._columns)
        added = {
            (hand, column): play
            for (hand, column), (play, _) in self._plays.items()
            if play and hand not in HANDS
        }
        implied = _implied_plays(added, self._digits(), self._columns, self._rules)
        return chart.replace(dict(implied) | added)

    def _copy_entries(self, entries: list[Entry]) -> list[Entry]:
        """Copy entries into the columns that are left out, and that take another's plays."""
        targets = {source: column for column, source in self._left_out.items() if source}
        if targets:
            self._assume("Soft totals that the dealer stands on take the hard totals' plays.")
        copied = (entry for entry in entries if entry.column in targets)
        return [entry._replace(column=targets[entry.column]) for entry in copied]

    def _record_play(self, hand: str, entry: Entry) -> None:
        """Record an entry's play for one hand, unless an earlier entry says otherwise."""
        cell = f"{hand} v {entry.column}"
        field = entry.play
        play = self._read_play(hand, cell, field)
        first_play, first = self._plays.setdefault((hand, entry.column), (play, field))
        if (play, hits_from(field.text)) != (first_play, hits_from(first.text)):
            raise field.fault(
                f"{cell} is {field} here but {first} at {first.place}; "
                "keep one, or label the rows as hard, soft or pair"
            )

    def _digits(self) -> dict[Place, int]:
        """Collect the number of cards from which each play such as `S4` hits instead."""
        digits = {}
        for entry in self._entries:
            if not (digit := hits_from(entry.play.text)):
                continue
            hands = self._hands(entry)
            is_pair = any(hand.startswith(PAIR) for hand in hands)
            if is_pair or _read_label(entry).added not in ("", "free"):
                raise entry.play.fault(
                    f"{entry.play} goes by the number of cards, so it belongs in a total's row"
                )
            digits |= {(hand, entry.column): digit for hand in hands}
        return digits

    def _add_surrender(self, grid: list[list[str]], entry: Entry) -> None:
        """Put a surrender before the play that the grid has, so that `H` becomes `Rh`."""
        self._assume("The block of surrenders comes first, in just the rows that it names.")
        column = self._columns.index(entry.column)
        for row in map(HANDS.index, self._hands(entry)):
            play = grid[row][column] or grid[row_of_total(row)][column]
            grid[row][column] = "R" + play.lower().replace("r", "")

    def _hands(self, entry: Entry) -> list[str]:
        """List the chart's rows that an entry is for. A 21 or an impossible total has none."""
        label = _read_label(entry)
        if label.kind == PAIR:
            hands = [HANDS[row] for row in self._pair_rows(entry, label)]
        else:
            rows = every_added_row() if label.added else HANDS
            named = (f"{label.added} {label.kind} {points}".strip() for points in label.numbers)
            hands = [hand for hand in named if hand in rows]
        if not hands and (label.added or label.numbers[0] != 21):
            self._assume("Rows for totals that leave no choice are left out.")
        elif not hands and play_of(entry.play.text) != "S":
            self._assume("A 21 always stands, whatever its row says.")
        return hands

    def _pair_rows(self, entry: Entry, label: Label) -> list[Row]:
        """List the rows of a label among the pairs, which go by their card or by their total."""
        if entry.label.text == "22" and not self._has_pair_33:  # Only beside `33` is it two twos.
            return [_ACES] if entry.kind == PAIR and self._pair_total else []
        if self._pair_total and not label.cards:
            return [self._pair_by_total(entry.label, points) for points in label.numbers]
        if label.numbers == (ACE_POINTS,) and entry.kind == SOFT and not self._soft_block_splits:
            return [_SOFT_12]
        cards = [ACE_POINTS] if label.numbers == (1,) else label.numbers
        return [PAIR_ROWS[RANK_OF_POINTS[card]] for card in cards if card in RANK_OF_POINTS]

    def _pair_by_total(self, label: Field, points: int) -> Row:
        other = self._pair_total
        if other and (points % 2 or not 2 <= points <= 20):
            raise label.fault(
                f"{label} is no pair's total, but {other} at {other.place} is among the pairs too; "
                "move that row, or label pairs as in 8,8"
            )
        self._assume("Pairs go by their totals: 16 is 8,8, 12 is 6,6 and 2 or 22 is A,A.")
        return PAIR_ROWS[PIPS.index(points // 2)]

    def _read_play(self, hand: str, cell: str, field: Field) -> str:
        """Read a cell's whole play. It is empty if the hand follows its total."""
        added = every_added_row().get(hand)
        letters = NO_PLAY if added and not field.text else self._read_letters(cell, field)
        if added and letters == NO_PLAY:
            return ""
        if added and added.doubled:  # A legend's `R = surrender, else hit` is not meant for it.
            return _play_after_doubling(play_of(field.text) or "", field, added, self._rules)
        if not hand.startswith(PAIR) and ("P" in letters or letters in _ANSWERS):
            raise field.fault(f"{field} is for pairs, but this is {cell}; label a pair as in 8,8")
        if letters == NO:
            self._assume("A pair marked N follows the row of its total.")
        if letters == YES_IF_DAS or "P" in letters[:-1]:
            letters = self._split_if_das(letters)
        letters = {YES: "P", NO: "", NO_PLAY: ""}.get(letters, letters)
        return whole_play(letters, HANDS.index(str(added.total) if added else hand), self.assumed)

    def _read_letters(self, cell: str, field: Field) -> str:
        """Read a play's letters. A legend may complete them, but not change them."""
        letters = play_of(field.text)
        if letters is None:
            raise field.unknown(f"a play for {cell}, such as H, S, P, Dh, Ds or Rh")
        if field.text.endswith("*") and not self._stars_are_ties:
            self._assume("A * after a play is ignored, and so is its footnote.")
        defined, line = self._legend.get(field.text.lower().rstrip("*. "), (letters, field))
        if letters in _ANSWERS or letters.startswith(defined):
            return letters
        if not defined.startswith(letters):
            raise field.fault(
                f"{field} usually means '{describe_play(letters)}', but the legend in row "
                f"{line.row} says otherwise; write such plays as words"
            )
        return defined if letters in ("D", "R") and defined[-1] in "HSP" else letters

    def _split_if_das(self, letters: str) -> str:
        """Resolve `PH` to `P` with doubling after a split and `H` without, and `Y/N` likewise."""
        das = Action.DOUBLE in actions(self._rules, _SPLIT_ELEVEN, SIX)
        allow = "allow" if das else "forbid"
        self._assume(f"Ph and Y/N split only with doubling after a split, which the rules {allow}.")
        if letters == YES_IF_DAS:
            return YES if das else NO
        before, _, after = letters.partition("P")
        return before + ("P" if das else after.removeprefix(before[-1:]))

    def _whole_row(self, row: Row) -> list[str]:
        """List a row's play against each column, with what goes without saying."""
        hand = HANDS[row]
        unplayed = [column for column, source in self._left_out.items() if not source]
        plays = dict.fromkeys(unplayed, undealt_play(hand))
        played = [column for column in self._columns if column not in plays]
        missing = [column for column in played if (hand, column) not in self._plays]
        if missing == played:
            plays |= dict.fromkeys(played, self._unlisted_play(row))
        elif missing:
            raise InputError(f"there is no play for {hand} v {missing[0]}; add one")
        else:
            plays |= {column: self._plays[hand, column][0] for column in played}
        return [plays[column] for column in self._columns]

    def _unlisted_play(self, row: Row) -> str:
        """Find the play of a row that the file leaves out, if that goes without saying."""
        rows = {HANDS.index(hand) for hand, _ in self._plays if hand in HANDS}
        kind, block = next((kind, block) for kind, block in BLOCKS.items() if row in block)
        if kind != HARD and rows.isdisjoint(block):
            example = "soft 18" if kind == SOFT else "pair 9"
            raise InputError(f"found no {kind} rows; add them, labelled as in {example}")
        if row == _TENS:
            self._assume("There is no row for a pair of tens: it follows hard 20.")
            return ""
        if kind == PAIR:
            raise InputError(
                f"there are no plays for {HANDS[row]}; "
                "add its row, with - wherever it follows its total"
            )
        listed = rows.intersection(block).union(_REQUIRED_ROWS[kind])
        if row == _SOFT_12:
            self._assume("There are no plays for soft 12 (aces that are not split): it hits.")
            return "H"
        if row < min(listed):
            self._assume(f"There are no plays below {HANDS[min(listed)]}: those totals hit.")
            return "H"
        if row > max(listed):
            self._assume(f"There are no plays above {HANDS[max(listed)]}: those totals stand.")
            return "S"
        raise InputError(f"there are no plays for {HANDS[row]}; add its row")


def _read_label(entry: Entry) -> Label:
    """Read an entry's label, with the kind of its block if it has none of its own."""
    label = label_of(entry.label.text)
    if label is None:
        raise unknown_hand(entry.label)
    kinds = (HARD, SOFT) if label.added else BLOCKS
    block_kind = entry.kind if entry.kind in kinds and not label.surrender else HARD
    return label._replace(kind=label.kind or block_kind)


def _is_for_surrender(entry: Entry) -> bool:
    label = _read_label(entry)
    return (entry.kind == SURRENDER or label.surrender) and not label.added


def _block_of_surrenders(entries: list[Entry]) -> list[Entry]:
    """List the entries that say only whether to surrender.

    Above whole plays, a heading such as `Late surrender` only names a rule of the game.
    """
    block = list(filter(_is_for_surrender, entries))
    return [] if any(play_of(entry.play.text) in ("H", "S") for entry in block) else block


def _says_surrender(entry: Entry) -> bool:
    letters = play_of(entry.play.text)
    if entry.play.text and letters not in ("R", YES, NO, NO_PLAY):
        raise entry.play.unknown("R, Y, N or empty, as a block of surrenders must be")
    return letters in ("R", YES)


def _find_columns(entries: list[Entry]) -> tuple[str, ...]:
    """List all the columns of the kind of chart that the entries are for."""
    first_plays = {entry.column: entry.play for entry in reversed(entries)}
    groups = {column.partition(WITH)[2] for column in first_plays if WITH in column}
    if groups:
        checked_hole_card(",".join(sorted(groups)))  # It names a rank that they miss or repeat.
    columns = sights_labelled(first_plays).columns
    for column, play in first_plays.items():
        if column not in columns:
            raise play.fault(
                f"this play is against {column}, but others are against columns such as "
                f"{columns[0]}; title each chart as in Hole card 4-9, or keep one kind"
            )
    return columns


def _find_columns_left_out(
    entries: list[Entry], columns: tuple[str, ...], rules: Rules
) -> dict[str, str | None]:
    """Map each column that a file leaves out to the one whose plays it takes, or else to None.

    A soft total that the dealer stands on is played as the hard one. A column that is never played
    needs no plays. No other may be left out.
    """
    listed = {entry.column for entry in entries}
    if not listed or listed.issuperset(columns):
        return {}
    sources: dict[str, str | None] = {}
    for points in range(17, 21):
        if not dealer_hits(rules, soft := Total(points, soft=True)):
            sources[str(soft)] = str(Total(points))
    sources |= dict.fromkeys(unplayed_columns(rules_with_columns(rules, columns)))
    left_out = [column for column in columns if column not in listed]
    if lacking := [column for column in left_out if column not in sources]:
        raise InputError(f"there is no play against {lacking[0]}; add that column")
    return {column: sources[column] for column in left_out}


def _play_after_doubling(letters: str, field: Field, row: AddedRow, rules: Rules) -> str:
    """Complete a doubled hand's play. As in any row, only its last action must be legal."""
    *cards, drawn = row.card_sets[0]
    hand = step(rules, Hand(tuple(cards)), Action.DOUBLE, drawn)
    letters = {YES: "R", NO: "S"}.get(letters, letters)
    play = (f"{letters}S" if letters[-1] in "DR" else letters).capitalize()
    if not is_play(play) or actions_of(play)[-1] not in actions(rules, hand, RANKS[0]):
        raise field.unknown("a play for a doubled hand, such as S, Rs to rescue or Ds to redouble")
    return play


def _implied_plays(
    plays: Mapping[Place, str], digits: Mapping[Place, int], columns: Sequence[str], rules: Rules
) -> Iterator[tuple[Place, str]]:
    """Yield the plays of rows such as `4-card hard 15`, which a casino's card only implies.

    Each goes by the row for any number of cards, `hard 15` or `free hard 15`. If that has a play
    such as `S4`, hands of four cards or more hit. Any other free hand takes that row's play.
    """
    in_game = added_rows(rules)
    counts_cards = any(row.cards for row in in_game)
    for hand, row in every_added_row().items():
        if not row.cards:
            continue
        any_length = str(row._replace(cards=0) if row.free else row.total)
        for column in columns:
            digit = digits.get((any_length, column), 0)
            # A digit is kept even where the game has no use for it, so that this can be reported.
            keeps_digit = digit > 0 and (not counts_cards or row.cards == digit)
            play = "H" if 0 < digit <= row.cards else plays.get((any_length, column))
            if play and (row in in_game or keeps_digit):
                yield (hand, column), play
