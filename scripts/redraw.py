"""Redraw the pictures in the docs: `python -m bjlab.scripts.redraw docs/pictures`."""

import shlex
import shutil
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from ..tables import InputError
from ..tables.errors import one_of
from . import race
from .app import main, run

# The commands that leave each picture in the working folder
_RECIPES = {
    "card": ["solve --method exact --no-check -o card.png"],
    "check": ["solve --seed 1 --no-check", "check strategy.nc --seed 1 -o check.png"],
    "page": ["solve --seed 1 --no-check -o page.html"],
    "bust": ["bust -o bust.png"],
    "threshold": ["threshold --stand-at 16 --seed 1 -o threshold.png"],
    "threshold-sweep": ["threshold --seed 1 -o threshold-sweep.png"],
    "hit-until-bust": ["hit-until-bust --decks 1 --seed 1 -o hit-until-bust.png"],
    "evolve": ["evolve --seed 1 -o evolve.png"],
    "counting": [
        'count compare "6D H17 LS" "2D H17 NDAS" spanish-21 --penetration 0.65,0.75 --spread 1-12 '
        "--bankroll 15000 --ruin 5% --table 10-500 --seed 1 -o counting.png"
    ],
    "race": ["race.png --seed 1"],
    "convergence": ["cell 16 10 --seed 1 -o convergence.png"],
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
    script = race.command if name == "race" else None  # The race is not one of bjlab's commands.
    for line in _RECIPES[name]:
        exit_code = run(shlex.split(line), only=script)
        if exit_code:
            raise InputError(f"{name} was not drawn")
    if name == "page":
        _photograph(Path("page.html"), Path("page.png"))


def _photograph(page: Path, picture: Path) -> None:
    from playwright.sync_api import sync_playwright  # From the extra `test`

    chromium = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        tab = browser.new_page(viewport={"width": 1280, "height": 784})
        tab.goto(page.resolve().as_uri())
        tab.click('td[aria-label^="soft 18 against A:"]')
        tab.screenshot(path=picture)


def _shrink(picture: Path, folder: Path) -> None:
    """Save a picture in 256 colours, which take a third of the room and look the same."""
    with Image.open(picture) as image:
        quantized = image.convert("RGB").quantize(
            256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE
        )
    quantized.save(folder / picture.name, optimize=True)


if __name__ == "__main__":
    main(command)
