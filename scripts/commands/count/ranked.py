"""Compared games, on the screen and as JSON."""

from typing import Any

from rich.console import RenderableType

from ....tables import rules_of
from ....tables.lazy import Dataset
from ....tables.results.by_count import records, rivals_of, signed
from ....tables.results.counter import system_in
from ....tables.results.kinds.counting import BETS, COUNTS
from ....tables.strategy.counting import Ramp
from ....tables.strategy.counting.systems import in_shoe, reckoning_of
from ....tables.write.labels import dollars, ramp_in_dollars, short_percent, stakes_in_words
from ...terminal.results import fields_of
from ...terminal.screen import columns, facts, print_json, show
from .priced import Unpriced, priced_fields

Results = dict[int, dict[str, Dataset]]  # By a row's number, and then by kind

_HEADER = ["", "Game", "Dealt", "Start", "Pace", "Win per hour", "SD", "SCORE", "Ruin"]
_OWN_KEYS = ("game", "penetration", "spots", "start", "rounds_per_hour")


def print_ranked(ranked: Dataset, results: Results) -> None:
    """The best game gives the `rules` that every command's object has."""
    rows, games = records(ranked, "game"), []
    for row, rivals in zip(rows, rivals_of(ranked), strict=True):
        own = results[row["number"]]
        game = {key: row[key] for key in _OWN_KEYS} | {
            "rules": rules_of(own[COUNTS.name]).to_dict()
        }
        if row["reason"]:
            game |= priced_fields(Unpriced(own[COUNTS.name], row["reason"]))
        else:
            game |= priced_fields(own[BETS.name])
        games.append(game | {"tied_with": rivals})
    best = results[rows[0]["number"]][COUNTS.name]
    print_json(rules_of(best), **fields_of(ranked), games=games)


def show_ranked(ranked: Dataset, results: Results) -> None:
    made, rows = ranked.attrs, list(enumerate(records(ranked, "game"), start=1))
    runs = [own[COUNTS.name] for own in results.values()]
    counts = dict.fromkeys(reckoning_of(in_shoe(system_in(run), rules_of(run))) for run in runs)
    summary = {
        "Count": "; ".join(counts),
        "Stakes": stakes_in_words(ranked),
        "Others": str(made["others"] or ""),
        "Played": f"{made['rounds']:,} rounds of each, by its own indices, seed {made['seed']}",
    }
    table = columns(_HEADER, ([str(rank), *_figures(row)] for rank, row in rows), left=2)
    for column in table.columns:  # Large sums must not crowd out the game's name.
        column.no_wrap = column.header not in ("Game", "Win per hour")
    bets = columns(["", "Bets, and the count from which each is made"], _bets(rows), left=2)
    key = (
        "Dealt is the penetration, Start the running count of a new shoe, Pace the rounds in an "
        f"hour, and SD the swing of an hour. Intervals have {short_percent(made['confidence'])} "
        "confidence, and are the runs' error."
    )
    summary = {label: text for label, text in summary.items() if text}
    show(facts(summary), "", table, "", bets, "", *_ties(ranked), *_doubts(rows), key)


def _figures(row: dict[str, Any]) -> list[str]:
    game = row["game"] + (f", {row['spots']} spots" if row["spots"] > 1 else "")
    dealt = short_percent(row["penetration"])
    setting = [game, dealt, signed(row["start"]), f"{row['rounds_per_hour']:.0f}"]
    if row["reason"]:
        return [*setting, "no ramp"]
    win, reach = row["win_per_hour"], row["win_per_hour_high"] - row["win_per_hour"]
    interval = dollars(reach, cents=True) if reach >= 0 else "unknown"
    figures = [f"${row['sd_per_hour']:,.0f}", f"{row['score']:.1f}", f"{row['risk_of_ruin']:.1%}"]
    return [*setting, f"{dollars(win, cents=True)} ± {interval}", *figures]


def _bets(rows: list[tuple[int, dict[str, Any]]]) -> list[list[RenderableType]]:
    return [
        [str(rank), row["reason"] or ramp_in_dollars(Ramp.of(row["ramp"]), row["unit"])]
        for rank, row in rows
    ]


def _doubts(rows: list[tuple[int, dict[str, Any]]]) -> list[str]:
    """A ramp is fitted to its run, so it can seem to win by luck alone."""
    ranks = [str(rank) for rank, row in rows if not (row["reason"] or row["ci_low"] > 0)]
    return [f"These may not win at all, and need more --rounds: {', '.join(ranks)}."] * bool(ranks)


def _ties(ranked: Dataset) -> list[str]:
    pairs = [
        f"{rank} and {rival}"
        for rank, rivals in enumerate(rivals_of(ranked), start=1)
        for rival in rivals
        if rival > rank
    ]
    return [f"These cannot be told apart without more --rounds: {', '.join(pairs)}."] * bool(pairs)
