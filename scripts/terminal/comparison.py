"""A table of EVs beside the exact ones, on the screen or as JSON."""

from typing import Any

from rich.text import Text

from ...solver.auditing.ev_tables import ComparedFile, Comparison, Splits
from .screen import columns, note, show

_MOST_LISTED = 20
_SPLITS = {
    "always-resplit": "with every resplit, as by a chart or composition play (CDZ-)",
    "best-play": "with the best play after them, as by `bjlab hand` (CDP1)",
}


def comparison_fields(compared_file: ComparedFile) -> dict[str, Any]:
    comparisons, unread, splits = compared_file
    failures, compared = _worst_first(comparisons), sum(each.is_made for each in comparisons)
    return {
        "passed": not failures,
        "values_compared": compared,
        "values_skipped": len(comparisons) - compared,
        "columns_unread": unread,
        "splits": splits,
        "failures": [each._asdict() for each in failures],
    }


def note_skipped(comparisons: list[Comparison]) -> None:
    if skipped := [each for each in comparisons if not each.is_made]:
        first = skipped[0]
        note(
            f"Note: values for choices that these rules do not offer were not compared: "
            f"{len(skipped):,}, such as {first.action} on {first.hand} v {first.upcard} "
            f"at line {first.line}."
        )


def show_comparisons(comparisons: list[Comparison]) -> None:
    made, failures = [each for each in comparisons if each.is_made], _worst_first(comparisons)
    if not failures:
        furthest = max(each.miss for each in made)
        agreed = f" {len(made):,} values agree with the exact ones, to {furthest:.2g} at worst."
        return show(Text.assemble(("Check passed.", "bold green"), agreed))
    differ = f" {len(failures):,} of {len(made):,} values differ. The furthest out:"
    header = ("Hand", "Action", "Line", "EV", "Exact", "Allowed")
    show(Text.assemble(("Check failed.", "bold red"), differ))
    return show(columns(header, map(_row, failures[:_MOST_LISTED]), left=2))


def show_splits(splits: Splits | None) -> None:
    if splits:
        show(f"Splits are valued {_SPLITS[splits]}.")


def show_unread(titles: list[str]) -> None:
    if titles:
        show(Text(f"Columns of numbers that were not read: {', '.join(map(repr, titles))}."))


def _worst_first(comparisons: list[Comparison]) -> list[Comparison]:
    return sorted((each for each in comparisons if each.fails), key=lambda each: -each.miss)


def _row(each: Comparison) -> tuple[str, ...]:
    figures = f"{each.ev:+.6f}", f"{each.exact_ev:+.6f}", f"±{each.allowed:.6f}"
    return f"{each.hand} v {each.upcard}", each.action, str(each.line), *figures
