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
from .layouts import Entry
from .lines import unknown_hand
from .sheets import Field
from .spellings import (
    ACE_POINTS,
    HARD,
    NO,
    NO_PLAY,
    PAIR,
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

# The added rows that a chart stands for, when it is as brief as a casino's card.

Place = tuple[str, str]  # The labels of a row and a column


def with_added_rows(
    chart: Chart, plays: Mapping[Place, str], digits: Mapping[Place, int], rules: Rules
) -> Chart:
    """The chart with the `plays` of added rows, and with those that they and `digits` imply."""
    given = {place: play for place, play in plays.items() if play}
    changes = dict(_implied(given, digits, chart.upcards, rules)) | given
    return chart.replace(changes)


def play_after_doubling(letters: str, said: Field, row: AddedRow, rules: Rules) -> str:
    """As in any row, a play may name actions that the game lacks. But its last must be legal."""
    *cards, drawn = row.card_sets[0]
    hand = step(rules, Hand(tuple(cards)), Action.DOUBLE, drawn)
    letters = {YES: "R", NO: "S"}.get(letters, letters)
    play = (f"{letters}S" if letters[-1] in "DR" else letters).capitalize()
    if not is_play(play) or actions_of(play)[-1] not in actions(rules, hand, RANKS[0]):
        raise said.unknown("a play for a doubled hand, such as S, Rs to rescue or Ds to redouble")
    return play


def _implied(
    plays: Mapping[Place, str], digits: Mapping[Place, int], columns: Sequence[str], rules: Rules
) -> Iterator[tuple[Place, str]]:
    """A longer hand hits from its head's digit on. Short of that, a free one plays as its head."""
    in_game = added_rows(rules)
    longest = max((row.cards for row in in_game), default=0)
    for hand, row in every_added_row().items():
        head = str(row._replace(cards=0) if row.free else row.total)
        for column in columns if row.cards else ():
            digit = digits.get((head, column), 0)
            # A digit is kept even where the game has no use for it, so that this can be reported.
            is_wanted = row in in_game or (digit and (not longest or row.cards == digit))
            play = "H" if 0 < digit <= row.cards else plays.get((head, column))
            if is_wanted and play:
                yield (hand, column), play


# From what a file says to a whole chart, and the assumptions that it took to get there.

_SOFT_12 = HANDS.index("soft 12")
_ACES = HANDS.index("pair A")
_TENS = HANDS.index("pair 10")
_ALWAYS_GIVEN = {  # The rows that never go without saying
    HARD: range(HANDS.index("hard 12"), HANDS.index("hard 17")),
    SOFT: range(HANDS.index("soft 13"), HANDS.index("soft 19")),
}
_ANSWERS = (YES, NO, YES_IF_DAS, NO_PLAY)
_SPLIT_ELEVEN = Hand(parse_cards("6,5"), hands=2)  # If any split hand may double, this one may.


class Interpreter:
    """It makes the `chart()` of some entries, and meanwhile collects what is `assumed`."""

    def __init__(self, entries: list[Entry], prose: list[Field], rules: Rules) -> None:
        self.assumed = notes_on_advice(prose)
        self._assume = self.assumed.append
        entries = [e._replace(kind=SURRENDER) if _label(e).surrender else e for e in entries]
        self._rules = rules
        self._columns = _columns_named(entries)
        self._left_out = _columns_left_out(entries, self._columns, rules)
        for column, alike in self._left_out.items():
            if alike:
                self._assume("Soft totals that the dealer stands on take the hard totals' plays.")
                entries += [e._replace(column=column) for e in entries if e.column == alike]
        self._entries = entries
        self._plays: dict[Place, tuple[str, Field]] = {}
        self._legend = {
            code: (letters, line)
            for line in prose
            for code, letters in definitions_in(line.text).items()
        }
        self._stars_are_ties = any("a tie" in line.text for line in prose)
        # Some labels can be told only by the company that they keep.
        pairs = [entry for entry in entries if _label(entry).kind == PAIR]
        self._pair_total = next((e.label for e in pairs if _label(e).numbers[0] > ACE_POINTS), None)
        self._doubled_digits = any(entry.label.text == "33" for entry in pairs)
        soft_plays = {play_of(entry.play.text) for entry in pairs if entry.kind == SOFT}
        self._soft_block_splits = not soft_plays.isdisjoint({"P", YES})

    def chart(self) -> Chart:
        surrenders = _block_of_surrenders(self._entries)
        for entry in self._entries:
            if not (surrenders and _is_for_surrender(entry)):
                for hand in self._hands(entry):
                    self._enter(hand, entry)
        grid = [self._whole_row(row) for row in range(len(HANDS))]
        for entry in filter(_surrenders, surrenders):
            self._add_surrender(grid, entry)
        if set(grid[_ACES]) == {"S"}:
            self._assume("S is stand, even on a pair of aces. A split is P.")
        added = {place: play for place, (play, _) in self._plays.items() if place[0] not in HANDS}
        usual = chart_with_rows(HANDS, grid, self._columns)
        return with_added_rows(usual, added, self._digits(), self._rules)

    def _enter(self, hand: str, entry: Entry) -> None:
        name = f"{hand} v {entry.column}"
        said = entry.play
        play = self._play(hand, name, said)
        earlier, first = self._plays.setdefault((hand, entry.column), (play, said))
        if (play, hits_from(said.text)) != (earlier, hits_from(first.text)):
            raise said.fault(
                f"{name} is {said} here but {first} at {first.place}; "
                "keep one, or label the rows as hard, soft or pair"
            )

    def _digits(self) -> dict[Place, int]:
        """The cards from which a play such as `S4` hits instead."""
        digits = {}
        for entry in self._entries:
            if not (digit := hits_from(entry.play.text)):
                continue
            hands = self._hands(entry)
            if _label(entry).added not in ("", "free") or any(h.startswith(PAIR) for h in hands):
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
        """The rows of the chart that an entry is for. A 21 or an impossible total has none."""
        label = _label(entry)
        if label.kind == PAIR:
            hands = [HANDS[row] for row in self._pair_rows(entry, label)]
        else:
            named = (f"{label.added} {label.kind} {points}".strip() for points in label.numbers)
            hands = [
                hand for hand in named if hand in (every_added_row() if label.added else HANDS)
            ]
        if not hands and (label.added or label.numbers[0] != 21):
            self._assume("Rows for totals that leave no choice are left out.")
        elif not hands and play_of(entry.play.text) != "S":
            self._assume("A 21 always stands, whatever its row says.")
        return hands

    def _pair_rows(self, entry: Entry, label: Label) -> list[Row]:
        if entry.label.text == "22" and not self._doubled_digits:  # Then it is a total.
            return [_ACES] if entry.kind == PAIR and self._pair_total else []
        if self._pair_total and not label.cards:
            return [
                self._pair_by_total(entry.label, points, self._pair_total)
                for points in label.numbers
            ]
        if label.numbers == (ACE_POINTS,) and entry.kind == SOFT and not self._soft_block_splits:
            return [_SOFT_12]
        cards = [ACE_POINTS] if label.numbers == (1,) else label.numbers
        return [PAIR_ROWS[card - 2] for card in cards if 2 <= card <= ACE_POINTS]

    def _pair_by_total(self, label: Field, points: int, other: Field) -> Row:
        if points % 2 or not 2 <= points <= 20:
            raise label.fault(
                f"{label} is no pair's total, but {other} at {other.place} is among the pairs too; "
                "move that row, or label pairs as in 8,8"
            )
        self._assume("Pairs go by their totals: 16 is 8,8, 12 is 6,6 and 2 or 22 is A,A.")
        return PAIR_ROWS[PIPS.index(points // 2)]

    def _play(self, hand: str, name: str, said: Field) -> str:
        """An empty cell of an added row says nothing, as a `-` does."""
        added = every_added_row().get(hand)
        letters = NO_PLAY if added and not said.text else self._letters(name, said)
        if added and letters == NO_PLAY:
            return ""
        if added and added.doubled:  # A legend's `R = surrender, else hit` is not meant for it.
            return play_after_doubling(play_of(said.text) or "", said, added, self._rules)
        if not hand.startswith(PAIR) and ("P" in letters or letters in _ANSWERS):
            raise said.fault(f"{said} is for pairs, but this is {name}; label a pair as in 8,8")
        if letters == NO:
            self._assume("A pair marked N follows the row of its total.")
        if letters == YES_IF_DAS or "P" in letters[:-1]:
            letters = self._split_if_das(letters)
        letters = {YES: "P", NO: "", NO_PLAY: ""}.get(letters, letters)
        return whole_play(letters, HANDS.index(str(added.total) if added else hand), self.assumed)

    def _letters(self, cell: str, said: Field) -> str:
        """The letters of a play. A legend may complete them, but not change them."""
        letters = play_of(said.text)
        if letters is None:
            raise said.unknown(f"a play for {cell}, such as H, S, P, Dh, Ds or Rh")
        if said.text.endswith("*") and not self._stars_are_ties:
            self._assume("A * after a play is ignored, and so is its footnote.")
        defined, line = self._legend.get(said.text.lower().rstrip("*. "), (letters, said))
        if letters in _ANSWERS or letters.startswith(defined):
            return letters
        if not defined.startswith(letters):
            raise said.fault(
                f"{said} usually means '{describe_play(letters)}', but the legend in row "
                f"{line.row} says otherwise; write such plays as words"
            )
        return defined if letters in ("D", "R") and defined[-1] in "HSP" else letters

    def _split_if_das(self, letters: str) -> str:
        """`PH` is `P` with doubling after a split and `H` without; `Y/N` is `Y` or `N`."""
        das = Action.DOUBLE in actions(self._rules, _SPLIT_ELEVEN, SIX)
        allow = "allow" if das else "forbid"
        self._assume(f"Ph and Y/N split only with doubling after a split, which the rules {allow}.")
        if letters == YES_IF_DAS:
            return YES if das else NO
        before, _, after = letters.partition("P")
        return before + ("P" if das else after.removeprefix(before[-1:]))

    def _whole_row(self, row: Row) -> list[str]:
        hand = HANDS[row]
        plays = {
            column: undealt_play(hand) for column, alike in self._left_out.items() if not alike
        }
        played = [column for column in self._columns if column not in plays]
        missing = [column for column in played if (hand, column) not in self._plays]
        if missing == played:
            plays |= dict.fromkeys(played, self._unlisted(row))
        elif missing:
            raise InputError(f"there is no play for {hand} v {missing[0]}; add one")
        else:
            plays |= {column: self._plays[hand, column][0] for column in played}
        return [plays[column] for column in self._columns]

    def _unlisted(self, row: Row) -> str:
        """The play of a row that may be left out because it goes without saying."""
        rows = {HANDS.index(hand) for hand, _ in self._plays if hand in HANDS}
        kind, block = next((kind, block) for kind, block in BLOCKS.items() if row in block)
        if kind != HARD and rows.isdisjoint(block):
            raise InputError(f"found no {kind} rows; add them, labelled as in {HANDS[block[-3]]}")
        if row == _TENS:
            self._assume("There is no row for a pair of tens: it follows hard 20.")
            return ""
        if kind == PAIR:
            raise InputError(
                f"there are no plays for {HANDS[row]}; "
                "add its row, with - wherever it follows its total"
            )
        listed = rows.intersection(block).union(_ALWAYS_GIVEN[kind])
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


def _label(entry: Entry) -> Label:
    label = label_of(entry.label.text)
    if label is None:
        raise unknown_hand(entry.label)
    kinds = (HARD, SOFT) if label.added else BLOCKS
    return label._replace(kind=label.kind or (entry.kind if entry.kind in kinds else HARD))


def _is_for_surrender(entry: Entry) -> bool:
    return entry.kind == SURRENDER and not _label(entry).added


def _block_of_surrenders(entries: list[Entry]) -> list[Entry]:
    """The entries that say only whether to surrender. Above whole plays, the title is a rule."""
    block = list(filter(_is_for_surrender, entries))
    return [] if any(play_of(entry.play.text) in ("H", "S") for entry in block) else block


def _surrenders(entry: Entry) -> bool:
    letters = play_of(entry.play.text)
    if entry.play.text and letters not in ("R", YES, NO, NO_PLAY):
        raise entry.play.unknown("R, Y, N or empty, as a block of surrenders must be")
    return letters in ("R", YES)


def _columns_named(entries: list[Entry]) -> tuple[str, ...]:
    """All the columns of the kind of chart that the entries are for."""
    firsts = {entry.column: entry.play for entry in reversed(entries)}
    groups = {column.partition(WITH)[2] for column in firsts if WITH in column}
    if groups:
        checked_hole_card(",".join(sorted(groups)))  # It names a rank that they miss or repeat.
    columns = sights_labelled(firsts).columns
    for column, play in firsts.items():
        if column not in columns:
            raise play.fault(
                f"this play is against {column}, but others are against columns such as "
                f"{columns[0]}; title each chart as in Hole card 4-9, or keep one kind"
            )
    return columns


def _columns_left_out(
    entries: list[Entry], columns: tuple[str, ...], rules: Rules
) -> dict[str, str | None]:
    """Each with the column whose plays it takes, or with None if it is never played."""
    played = {entry.column for entry in entries}
    if not played or played.issuperset(columns):
        return {}
    stood_on = (Total(points, soft=True) for points in range(17, 21))
    alike = {str(t): str(Total(t.points)) for t in stood_on if not dealer_hits(rules, t)}
    unsaid = alike | dict.fromkeys(unplayed_columns(rules_with_columns(rules, columns)))
    left_out = [column for column in columns if column not in played]
    if lacking := [column for column in left_out if column not in unsaid]:
        raise InputError(f"there is no play against {lacking[0]}; add that column")
    return {column: unsaid[column] for column in left_out}
