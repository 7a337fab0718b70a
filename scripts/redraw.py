"""Redraw the pictures in the docs: `python -m bjlab.scripts.redraw docs/pictures`."""

import shlex
import shutil
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from ..solver import exact_ev, simulate, solve
from ..tables import InputError
from ..tables.errors import one_of
from ..tables.lazy import xr
from ..tables.write.formats import Picture
from ..tables.write.palette import NAVY, SKY
from . import race
from .app import main, run

# The picture in docs/method.md: the plain and the adjusted mean, closing in on the exact EV.

_ROUNDS = np.geomspace(1e3, 1e7, 25).round()
_ROUNDS_PER_SHOE = 10  # With no cut card, the mean is the exact one.


def draw_convergence(picture: Path) -> None:
    table = solve(method="exact")
    runs = [
        simulate(strategy=table, rounds=rounds, rounds_per_shoe=_ROUNDS_PER_SHOE, seed=seed)
        for seed, rounds in enumerate(_ROUNDS)
    ]
    stacked = xr.concat([run.drop_dims("payoff") for run in runs], "run")
    picture.write_bytes(Picture(_draw_convergence, "png")(stacked))


def _draw_convergence(figure: Figure, runs: xr.Dataset) -> None:
    figure.set_size_inches(8, 4.2)
    axes = figure.add_subplot(xscale="log", ylim=(-0.025, 0.025), xmargin=0)
    for prefix, name, colour in (("", "Plain", SKY), ("adjusted_", "Adjusted", NAVY)):
        low, high = runs[f"{prefix}ci_low"], runs[f"{prefix}ci_high"]
        axes.fill_between(runs.rounds, low, high, color=colour, alpha=0.25, linewidth=0)
        axes.plot(runs.rounds, runs[f"{prefix}ev"], ".-", color=colour, label=f"{name} mean")
    axes.axhline(exact_ev(), color="black", linestyle=":", label="Exact EV")
    axes.set_title("The same cards, with and without their luck, and 95% intervals")
    axes.set(xlabel="Rounds of the default game", ylabel="EV per round")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_major_formatter("{x:z.0%}")
    axes.legend(loc="upper right")


# Redraw the pictures in the docs: `python -m bjlab.scripts.redraw docs/pictures`.

# The commands that leave each picture in the working folder
_RECIPES = {
    "card": ["solve --method exact --no-check -o card.png"],
    "page": ["solve --seed 1 --no-check -o page.html"],
    "bust": ["bust -o bust.png"],
    "threshold": ["threshold --stand-at 16 --seed 1 -o threshold.png"],
    "threshold-sweep": ["threshold --seed 1 -o threshold-sweep.png"],
    "hit-until-bust": ["hit-until-bust --decks 1 --seed 1 -o hit-until-bust.png"],
    "evolve": ["evolve --seed 1 -o evolve.png"],
    "counting": [
        'count compare "6D H17 LS" "2D H17 NDAS" spanish-21 --penetration 0.65,0.75 --spread 1-12 '
        "--bankroll 15000 --ruin 5% --table 10-500 --chip 5 --seed 1 -o counting.png"
    ],
    "race": ["race.png --seed 1"],
    "convergence": [],
}


def command(folder: Path, /, *names: str) -> None:
    """Redraw the pictures in the docs. All of them take some minutes.

    Args:
        folder: Where to put them.
        names: Which to draw, such as card. [default: all]
    """
    for name in names:
        one_of("a picture", name, _RECIPES)
    folder = folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch, chdir(scratch):
        for name in names or _RECIPES:
            _draw(name)
            _shrink(Path(f"{name}.png"), folder)


def _draw(name: str) -> None:
    for line in _RECIPES[name]:
        if run(shlex.split(line), race.command if name == "race" else None):
            raise InputError(f"{name} was not drawn")
    if name == "page":
        _photograph(Path("page.html"), Path("page.png"))
    if name == "convergence":
        draw_convergence(Path("convergence.png"))


def _photograph(page: Path, picture: Path) -> None:
    from playwright.sync_api import sync_playwright  # From the extra `test`

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": 1280, "height": 784})
        tab.goto(page.resolve().as_uri())
        tab.click('td[aria-label^="soft 18 against A:"]')
        tab.screenshot(path=picture)


def _shrink(picture: Path, folder: Path) -> None:
    """256 colours take a third of the room, and look the same."""
    with Image.open(picture) as image:
        few = image.convert("RGB").quantize(
            256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE
        )
    few.save(folder / picture.name, optimize=True)


if __name__ == "__main__":
    main(command)
