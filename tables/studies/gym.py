"""A policy in Gymnasium's Blackjack-v1 and its values: the record, its report and its picture."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from ..game.actions import Action
from ..write.palette import COLOURS, SHADES
from ..write.report.document import Record, Report
from ..write.report.parts import Block, Grid

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.colors import Colormap
    from matplotlib.figure import Figure

# The player's sum, the dealer's card (an ace is 1), and whether there is a usable ace
Observation = tuple[int, int, int]

OBSERVATION_SPACE = (32, 11, 2)
STICK, HIT = 0, 1

_ROUNDING = 1e-12  # A regret that is no larger is zero.
_SHOWING = np.arange(1, 11)
_SHOWING_NAMES = ["A", *map(str, _SHOWING[1:])]
_SUMS = {"No usable ace": np.arange(4, 22), "Usable ace": np.arange(12, 22)}


@dataclass(frozen=True, repr=False)
class GymnasiumValues(Record):
    """A policy's exact worth in Blackjack-v1, with no discounting.

    Attributes:
        q: For each of the 280 observations, the values of sticking and of hitting, in an array,
            when the policy is followed afterwards.
        policy: The action for each observation: 0 sticks and 1 hits. Of two, the likelier.
        ev: The mean reward of an episode.
        regret: The best policy's `ev`, less this one's.
        probabilities: For each observation, those of sticking and of hitting, in an array.
    """

    q: dict[Observation, np.ndarray]
    policy: dict[Observation, int]
    ev: float
    regret: float
    probabilities: dict[Observation, np.ndarray] = field(default_factory=dict)

    @property
    def q_array(self) -> np.ndarray:
        """`q` with the shape (32, 11, 2, 2). It is NaN where there is no such observation."""
        return _as_array(self.q)

    @property
    def v_array(self) -> np.ndarray:
        """Each observation's value under the policy, with the shape (32, 11, 2), or NaN."""
        return (self.q_array * _as_array(self.probabilities)).sum(axis=-1)

    def __repr__(self) -> str:
        return (
            f"<GymnasiumValues: ev={self.ev:.9f}, regret={self.regret:.9f}, {len(self.q)} states>"
        )

    def report(self) -> Report:
        """Give the policy's mean reward and regret, and its action for each observation."""
        verdict = f"{self.regret:.6f} less than the best" if self.regret > _ROUNDING else "the best"
        blocks: list[Block] = [f"This policy's mean reward is {self.ev:+z.6f}, which is {verdict}."]
        hits = _as_array(self.probabilities)[..., HIT]
        for ace, (name, sums) in enumerate(_SUMS.items()):
            rows = [[str(total), *map(_action_label, hits[total, _SHOWING, ace])] for total in sums]
            blocks.append(Grid([name, *_SHOWING_NAMES], rows))
        blocks.append("S sticks, H hits, and a number is the chance of hitting.")
        return Report("A policy in Blackjack-v1", blocks)

    def json_fields(self) -> dict[str, Any]:
        """Return the EV, the regret, and each observation's action and values."""
        rows = [
            {"observation": seen, "action": action, "q": self.q[seen].tolist()}
            for seen, action in self.policy.items()
        ]
        return {"ev": self.ev, "regret": self.regret, "observations": rows}

    def _draw(self, figure: Figure) -> None:
        """Draw the value surface and the policy, as Sutton and Barto do."""
        title = f"Blackjack-v1: mean reward {self.ev:+z.4f}, regret {self.regret:z.4f}"
        figure.set_size_inches(10, 8.6)
        figure.suptitle(title, fontweight="bold")
        grid = figure.add_gridspec(2, 2, height_ratios=(1.1, 1))
        hits = _as_array(self.probabilities)[..., HIT]
        for ace, (name, sums) in enumerate(_SUMS.items()):
            cells = np.ix_(sums, _SHOWING)
            surface = figure.add_subplot(grid[0, ace], projection="3d")
            _draw_surface(surface, sums, self.v_array[..., ace][cells])
            surface.set_title(f"{name}: value")
            policy = figure.add_subplot(grid[1, ace])
            _draw_policy(policy, sums, hits[..., ace][cells])
            policy.set_title(f"{name}: policy")


def _as_array(pairs: dict[Observation, np.ndarray]) -> np.ndarray:
    array = np.full((*OBSERVATION_SPACE, 2), np.nan)
    for seen, pair in pairs.items():
        array[seen] = pair
    return array


def _action_label(chance_of_hit: float) -> str:
    if chance_of_hit in (0, 1):
        return "H" if chance_of_hit else "S"
    return f"{chance_of_hit:.2f}".lstrip("0")


def _colour_map(colours: list[str]) -> Colormap:
    from matplotlib.colors import LinearSegmentedColormap  # Only a picture needs matplotlib.

    return LinearSegmentedColormap.from_list("bjlab", colours)


def _draw_surface(axes: Any, sums: np.ndarray, values: np.ndarray) -> None:
    x, y = np.meshgrid(_SHOWING, sums)
    low_to_high = _colour_map([shade.fill for shade in reversed(SHADES)])
    axes.plot_surface(x, y, values, cmap=low_to_high, vmin=-1, vmax=1, ec="#333333", lw=0.3)
    axes.set(xlabel="Dealer showing", ylabel="Player's sum", zlim=(-1, max(1, values.max())))
    axes.set(yticks=sums[::-3], zticks=(-1, 0, 1))
    axes.set_xticks(_SHOWING[::3], _SHOWING_NAMES[::3])
    axes.view_init(elev=28, azim=-50)


def _draw_policy(axes: Axes, sums: np.ndarray, hits: np.ndarray) -> None:
    stick_to_hit = _colour_map([COLOURS[Action.STAND].fill, COLOURS[Action.HIT].fill])
    lines: dict[str, Any] = {"edgecolors": "#cccccc", "linewidth": 0.4}
    axes.pcolormesh(_SHOWING, sums, hits, cmap=stick_to_hit, vmin=0, vmax=1, **lines)
    for (row, column), chance in np.ndenumerate(hits):
        x, y = _SHOWING.item(column), sums.item(row)
        axes.text(x, y, _action_label(chance), ha="center", va="center_baseline", size=8)
    is_mixed = not np.isin(hits, (0, 1)).all()
    key = "a number is the chance of hitting" if is_mixed else "S sticks, H hits"
    axes.set(xlabel=f"Dealer showing ({key})", ylabel="Player's sum", yticks=sums)
    axes.set_xticks(_SHOWING, _SHOWING_NAMES)
    axes.tick_params(length=0, labelsize=9)
    axes.spines[:].set_visible(False)
    axes.grid(visible=False)
