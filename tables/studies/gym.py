"""A policy in Gymnasium's Blackjack-v1 and its values, as Sutton and Barto draw them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap

from ..game.actions import Action
from ..write.palette import COLOURS, SHADES

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_SHOWING = np.arange(1, 11)
_SHOWING_NAMES = ["A", *map(str, _SHOWING[1:])]
_SUMS = {"No usable ace": np.arange(4, 22), "Usable ace": np.arange(12, 22)}
_STICK_TO_HIT = LinearSegmentedColormap.from_list(
    "hitting", [COLOURS[action].fill for action in (Action.STAND, Action.HIT)]
)
_LOW_TO_HIGH = LinearSegmentedColormap.from_list("value", [shade.fill for shade in SHADES[::-1]])


def draw_policy_and_values(
    figure: Figure, hits: np.ndarray, values: np.ndarray, title: str
) -> None:
    """`hits`, the chance of hitting, and `values` are [sum, dealer's card, usable ace]."""
    figure.set_size_inches(10, 8.6)
    figure.suptitle(title, fontweight="bold")
    grid = figure.add_gridspec(2, 2, height_ratios=(1.1, 1))
    for ace, (name, sums) in enumerate(_SUMS.items()):
        cells = np.ix_(sums, _SHOWING)
        surface = figure.add_subplot(grid[0, ace], projection="3d")
        _surface(surface, sums, values[..., ace][cells])
        surface.set_title(f"{name}: value")
        policy = figure.add_subplot(grid[1, ace])
        _policy(policy, sums, hits[..., ace][cells])
        policy.set_title(f"{name}: policy")


def _surface(axes: Any, sums: np.ndarray, values: np.ndarray) -> None:
    heights = *np.meshgrid(_SHOWING, sums), values
    axes.plot_surface(*heights, cmap=_LOW_TO_HIGH, vmin=-1, vmax=1, ec="#333333", lw=0.3)
    axes.set(xlabel="Dealer showing", ylabel="Player's sum", zlim=(-1, max(1, values.max())))
    axes.set(yticks=sums[::-3], zticks=(-1, 0, 1))
    axes.set_xticks(_SHOWING[::3], _SHOWING_NAMES[::3])
    axes.view_init(elev=28, azim=-50)


def _policy(axes: Axes, sums: np.ndarray, hits: np.ndarray) -> None:
    axes.pcolormesh(
        _SHOWING,
        sums,
        hits,
        cmap=_STICK_TO_HIT,
        vmin=0,
        vmax=1,
        edgecolors="#cccccc",
        linewidth=0.4,
    )
    for (row, column), chance in np.ndenumerate(hits):
        text = {0: "S", 1: "H"}.get(chance, f"{chance:.2f}".lstrip("0"))
        axes.text(
            _SHOWING.item(column), sums.item(row), text, ha="center", va="center_baseline", size=8
        )
    is_mixed = not np.isin(hits, (0, 1)).all()
    key = "a number is the chance of hitting" if is_mixed else "S sticks, H hits"
    axes.set(xlabel=f"Dealer showing ({key})", ylabel="Player's sum", yticks=sums)
    axes.set_xticks(_SHOWING, _SHOWING_NAMES)
    axes.tick_params(length=0, labelsize=9)
    axes.spines[:].set_visible(False)
    axes.grid(visible=False)
