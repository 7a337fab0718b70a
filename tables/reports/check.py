"""A table's check: its report, its JSON, and its values cell by cell as rows and a picture."""

from __future__ import annotations

from statistics import NormalDist
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import InputError
from ..game.rules import is_infinite
from ..lazy import xr
from ..registry import Views
from ..results.intervals import half_width_of
from ..results.kinds import CHECK
from ..results.rows import fields_of, records_as
from ..results.schema import rules_of
from ..strategy.insurance import insurance_pays
from ..write.formats import csv_bytes, pictures
from ..write.labels import counted, digits_for, percent, rules_in_brief, simulated_ev
from ..write.palette import INK, NAVY, RUST, SKY, UNDEALT_COLOURS
from ..write.report.document import Report
from ..write.report.parts import Block, Bullets, Facts, Outcome

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.image import AxesImage

_MOST_LISTED = 20
_FAILURE_KEYS = {"test": "failed_test", "cell": "failed_cell", "reason": "reason"}

_ROUNDING = 1e-9  # What two exact figures may differ by
_LEAST_SAMPLING_ERROR = 1e-6  # A smaller error is mostly rounding, which is not normal.
_LARGEST_Z = 6  # The end of the pictures' scales: about where a cell fails
_DARK = 5  # Standard errors: chance goes so far only where an error rests on a few results.
_LEAST_VISIBLE_Z = 0.01  # An exact table stays under this, and would be a blank.
_INCHES_PER_ROW = 0.16
_INCHES_PER_COLUMN = 0.25


def _report(check: xr.Dataset) -> Report:
    rules = rules_of(check)
    stored_ev = f"{percent(check.table_ev.item(), 4)} (exact)"
    if check.table_stderr != 0:
        stored_ev = _with_interval(check, "table_ev", "table_stderr")
    if insurance_pays(rules):
        stored_ev += ", without insurance"
    facts = {"Rules": rules_in_brief(rules), "Stored EV": stored_ev, **_ev_facts(check)}
    return Report("Check of a table", [*_verdict_blocks(check), Facts(facts)])


def report_after_table(check: xr.Dataset) -> Report:
    """Describe a check under the report of its table, which has given the rules and the EV."""
    return Report("Check of a table", [Facts(_ev_facts(check)), *_verdict_blocks(check)])


def _verdict_blocks(check: xr.Dataset) -> list[Block]:
    if check.passed:
        agreement = (
            f"Every play fits its values, {check.cells_compared.item()} cells agree with whole "
            f"shoes, and {check.values_compared.item():,} values agree with the exact engine."
        )
        return [Outcome(True, "Check passed.", agreement)]
    failures = records_as(check, _FAILURE_KEYS)
    faults = counted(len(failures), "fault")
    blocks: list[Block] = [
        Outcome(False, "Check failed.", f"Do not rely on this table. It has {faults}:"),
        Bullets([f"{failure['cell']}: {failure['reason']}" for failure in failures[:_MOST_LISTED]]),
    ]
    if len(failures) > _MOST_LISTED:
        cells = dict.fromkeys(failure["cell"] for failure in failures)
        blocks.append(f"--json gives them all. They are in: {', '.join(cells)}.")
    return blocks


def _ev_facts(check: xr.Dataset) -> dict[str, str]:
    """State the EV of a round under the table's chart: exactly, and through whole shoes."""
    errors = check.table_stderr.item(), check.stderr.item()
    digits = max(4, *(digits_for(half_width_of(error, check.confidence)) for error in errors))
    cost = f"{check.cost.item():z.4%} against basic"
    facts = {
        "Exact EV": f"{percent(check.exact_ev.item(), digits)} for this chart, which costs {cost}",
        "Whole shoes": f"{_with_interval(check, 'ev', 'stderr')}, with luck taken out",
    }
    rounds = f"{check.attrs['rounds']:,} rounds"
    if is_infinite(rules_of(check)):  # It is never shuffled, and has no cut card.
        return facts | {"Dealt": f"{rounds}, seed {check.seed}"}
    cut_card_ev = _with_interval(check, "cut_card_ev", "cut_card_stderr")
    return facts | {
        "Dealt": f"{rounds}, {check.rounds_per_shoe:,} a shoe, seed {check.seed}",
        "Cut card": f"{cut_card_ev} at {check.penetration:.0%} penetration",
    }


def _with_interval(check: xr.Dataset, ev: str, stderr: str) -> str:
    """Write the estimate that two of the check's variables hold."""
    half_width = half_width_of(check[stderr].item(), check.confidence)
    return simulated_ev(check[ev].item(), half_width, check.confidence)


def check_fields(check: xr.Dataset) -> dict[str, Any]:
    """Return a check's JSON, but for its rules."""
    return fields_of(check, without=["confidence"]) | {"failures": records_as(check, _FAILURE_KEYS)}


# The check, cell by cell


def _compare_values(check: xr.Dataset) -> xr.Dataset:
    """Gather each value from the table, the shoes and the exact engine, with the z-scores."""
    if "cell_ev" not in check:
        raise InputError("this check did not keep its cells' values: check the table again")
    values = xr.Dataset(
        {
            "table_ev": check.cell_ev,
            "table_stderr": check.cell_stderr,
            "shoes_ev": check.cell_shoes_ev,
            "shoes_stderr": check.cell_shoes_stderr,
            "exact_ev": check.cell_exact_ev,
        }
    )
    stderr_v_exact = values.table_stderr.clip(min=_ROUNDING)
    stderr_v_shoes = np.hypot(values.table_stderr, values.shoes_stderr)
    values["z_exact"] = (values.table_ev - values.exact_ev) / stderr_v_exact
    values["z_shoes"] = (values.table_ev - values.shoes_ev) / stderr_v_shoes
    values["failed"] = ("hand", "upcard"), _mark_cells(check, check.failed_cell.values)
    return values.reset_coords(drop=True)


def _mark_cells(check: xr.Dataset, names: np.ndarray) -> np.ndarray:
    """Mark each cell that is named, for its two-card or its three-card hands."""
    hands = check.hand.values.tolist()
    cells = np.array([[f"{hand} v {upcard}" for upcard in check.upcard.values] for hand in hands])
    named = [name if name in cells else name.removeprefix("3-card ") for name in names.tolist()]
    return np.isin(cells, named)


def _values_csv(check: xr.Dataset) -> bytes:
    rows = _compare_values(check).to_dataframe(["hand", "upcard", "action"])
    return csv_bytes(rows.dropna(subset=["table_ev", "exact_ev"], how="all").reset_index())


def _draw(figure: Figure, check: xr.Dataset) -> None:
    values = _compare_values(check)
    chart_width = _INCHES_PER_COLUMN * values.sizes["upcard"]
    widths = [chart_width, chart_width, 3.6]
    figure.set_size_inches(2.5 + sum(widths), 1.9 + _INCHES_PER_ROW * values.sizes["hand"])
    is_misplayed = _mark_cells(check, check.failed_cell.values[check.failed_test.values == "plays"])
    heading = _heading(check, values, is_misplayed)
    figure.suptitle(f"{heading}\n{rules_in_brief(rules_of(check))}", size=11, wrap=True)
    layout: Any = [["exact", "shoes", "exact spread"], ["exact", "shoes", "shoes spread"]]
    axes = figure.subplot_mosaic(layout, width_ratios=widths)
    for name, panel in axes.items():
        panel.set_title("Table less exact" if "exact" in name else "Table less whole shoes")

    _draw_chart(axes["exact"], values.z_exact, values.failed.values)
    image = _draw_chart(axes["shoes"], values.z_shoes, values.failed.values)
    axes["shoes"].tick_params(labelleft=False)
    charts = [axes["exact"], axes["shoes"]]
    for chart in charts:  # A wrong play spoils all the values that follow it, so point it out.
        rows, columns = np.nonzero(is_misplayed)
        chart.plot(columns, rows, "X", color=INK, markeredgecolor="white", markersize=9)
    key = figure.colorbar(image, ax=charts, location="bottom", extend="both", aspect=40, pad=0.02)
    key.set_label("Standard errors, for the action that is furthest out (grey: not compared)")
    _draw_histogram(axes["exact spread"], values.z_exact, values.table_stderr)
    _draw_histogram(axes["shoes spread"], values.z_shoes, values.shoes_stderr)


def _heading(check: xr.Dataset, values: xr.Dataset, is_misplayed: np.ndarray) -> str:
    """Give the verdict, and explain whichever marks the picture has."""
    sentences = ["Check passed." if check.passed else "Check failed."]
    if values.failed.any():
        sentences.append("A cell at fault has a border.")
    elif not check.passed:
        sentences.append("The fault is in the table as a whole, not in one cell.")
    if is_misplayed.any():
        sentences.append("A cross marks one that contradicts its own values.")
    is_dark = (abs(values.z_exact) > _DARK) | (abs(values.z_shoes) > _DARK)
    if (is_dark & ~values.failed).any():
        sentences.append("A dark cell with no border has too few results to be faulted.")
    return " ".join(sentences)


def _draw_chart(axes: Axes, z_scores: xr.DataArray, is_failed: np.ndarray) -> AxesImage:
    """Colour each cell by its action that is furthest out, and outline those that failed."""
    from matplotlib.colors import LinearSegmentedColormap
    from matplotlib.patches import Rectangle

    highest = np.fmax.reduce(z_scores.values, axis=-1)
    lowest = np.fmin.reduce(z_scores.values, axis=-1)
    furthest = np.where(highest > -lowest, highest, lowest)
    # What chance explains stays pale, so that a fault stands out.
    stops = [(0, RUST), (0.25, "#f6dcc8"), (0.5, "white"), (0.75, "#d3e3f3"), (1, NAVY)]
    colours = LinearSegmentedColormap.from_list("", stops).with_extremes(bad=UNDEALT_COLOURS.fill)
    image = axes.imshow(furthest, colours, vmin=-_LARGEST_Z, vmax=_LARGEST_Z, aspect="auto")
    if np.nan_to_num(abs(furthest)).max() < _LEAST_VISIBLE_Z:
        axes.text(0.5, 0.5, "No differences", ha="center", transform=axes.transAxes)
    for row, column in np.argwhere(is_failed):
        corner = (column - 0.5, row - 0.5)
        axes.add_patch(Rectangle(corner, 1, 1, fill=False, edgecolor=INK, lw=1.5, clip_on=False))
    upcards = z_scores.upcard.values.tolist()
    rotation = 90 if max(map(len, upcards)) > 2 else 0
    axes.set_xticks(range(len(upcards)), upcards, size=8, rotation=rotation)
    axes.set_yticks(range(z_scores.sizes["hand"]), z_scores.hand.values, size=8)
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)
    axes.grid(False)
    return image


def _draw_histogram(axes: Axes, differences: xr.DataArray, stderr: xr.DataArray) -> None:
    """Set the differences against the normal curve. Any that are off the scale go at its ends."""
    z_scores = differences.values[differences.notnull() & (stderr > _LEAST_SAMPLING_ERROR)]
    if not z_scores.size:
        axes.text(0.5, 0.5, "These values have no sampling error.", ha="center")
        axes.set_axis_off()
        return
    bin_width = 0.5
    edges = np.arange(-_LARGEST_Z, _LARGEST_Z + bin_width, bin_width).tolist()
    on_scale = z_scores.clip(-_LARGEST_Z, _LARGEST_Z)
    axes.hist(on_scale, edges, color=SKY, label=f"{z_scores.size:,} values")
    points = np.linspace(-_LARGEST_Z, _LARGEST_Z, 200)
    expected = [z_scores.size * bin_width * NormalDist().pdf(point) for point in points]
    axes.plot(points, expected, color=NAVY, label="Normal curve")
    off_scale = on_scale[abs(z_scores) > _LARGEST_Z]
    if off_scale.size:
        label = f"{off_scale.size:,} off the scale"
        axes.plot(off_scale, 0 * off_scale, "o", color=RUST, clip_on=False, label=label)
    axes.set(xlabel="Standard errors", ylabel="Values", ylim=(0, None))
    axes.legend(fontsize=8, loc="upper left")


VIEWS = (Views(CHECK, _report, check_fields, {".csv": _values_csv, **pictures(_draw)}),)
