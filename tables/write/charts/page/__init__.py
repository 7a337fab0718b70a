"""The page: one HTML file that needs no network, for one game or for all those of a sweep.

What differs between games is the blocks of `templates/page.html`, the details of each cell,
and the questions for practice. The first game is written into the page, which so has a chart even
without scripts. A sweep's games are each compressed, and the script unpacks the chosen one.

The page's policy lets nothing load and nothing run but its own style and script.
"""

from __future__ import annotations

import base64
import gzip
import hashlib
import json
from typing import Any

import numpy as np

from ....errors import InputError
from ....lazy import xr
from ....results.kinds import TABLE
from ....results.schema import rules_of
from ...templates import template
from .. import captions
from ..layout import table_layout
from ..panels import narrowed
from . import words
from .cells import MARGIN_STEPS, cells_of, details_of
from .choices import choices_of
from .practice import questions, shoe_of

MAX_GAMES = 300

_STYLES = ("page.css", "chart.css", "practice.css", "sweep.css", "colours.css")
# They share one scope, and run in this order.
_SCRIPTS = ("page.js", "chart.js", "dealing.js", "record.js", "practice.js", "sweep.js")

Game = dict[str, Any]  # The variables that the template's blocks read


def page(table: xr.Dataset) -> bytes:
    return _document(_game(table), controls=[], packed=[])


def sweep_page(sweep: xr.Dataset) -> bytes:
    """Its games are in the sweep's order, the last rule varying fastest."""
    ensure_fits_a_page(sweep.rules.size)
    varied = list(map(str, sweep.rules.dims))
    places = (dict(zip(varied, at, strict=True)) for at in np.ndindex(sweep.rules.shape))
    games = (_game(TABLE.checked(sweep.isel(place))) for place in places)
    first = next(games)
    controls = [words.control(name, sweep[name].values.tolist()) for name in varied]
    return _document(first, controls, packed=[_packed(first), *map(_packed, games)])


def ensure_fits_a_page(games: int) -> None:
    if not 0 < games <= MAX_GAMES:
        raise InputError(
            f"a page holds 1 to {MAX_GAMES} games, not {games:,}: vary less, or write .nc or .csv"
        )


def _game(table: xr.Dataset) -> Game:
    rules, choices, layout = rules_of(table), choices_of(table), table_layout(table)
    whose, size, certainty = captions.edge_of(table)
    panels = {panel: layout.blocks_in(panel) for panel in narrowed(layout.panels)}
    cells = {
        (panel, line.label): cells_of(line, panel, layout.columns, choices)
        for panel, blocks in panels.items()
        for block in blocks
        for line in block.lines
    }
    by_cards, shown = "exceptions" in table, [b for blocks in panels.values() for b in blocks]
    block_notes = {block.name: captions.block_note(block.name, rules) for block in shown}
    return {
        "title": captions.title_of(rules),
        "rules": rules,
        "phrases": captions.rules_in_words(rules),
        "edge": f"{whose} {size}",
        "certainty": certainty,
        "confidence": None if captions.is_exact(table) else captions.confidence_of(table),
        "legend": words.keys(layout),
        "notes": [
            *(note for note in layout.notes if note not in block_notes.values()),
            captions.exceptions_note(table),
        ],
        "block_notes": block_notes,
        "has_longer": any(line.longer for line in layout.lines),
        "panels": panels,
        "cells": cells,
        "terms": words.terms(rules, layout),
        "provenance": captions.provenance(table),
        "for_script": {
            "cells": [details_of(cell, table) for line in cells.values() for cell in line],
            "rules": str(rules),
            "shoe": shoe_of(rules),
            "questions": questions(rules, choices, by_cards=by_cards),
            "notes": words.practice_notes(rules, by_cards=by_cards),
        },
    }


def _document(game: Game, controls: list[words.Control], packed: list[str]) -> bytes:
    style = "\n".join(template(name).render() for name in _STYLES)
    script = "\n".join(template(name).render() for name in _SCRIPTS)
    text = template("page.html").render(
        game,
        controls=controls,
        margin_steps=MARGIN_STEPS,
        data=game["for_script"] | {"packed": packed},
        style=style,
        script=script,
        hash_of=_hash,
    )
    return text.encode()


def _packed(game: Game) -> str:
    """With the markup of each block, for the script to put in the element of the same name."""
    page = template("page.html")
    slots = {name: "".join(render(page.new_context(game))) for name, render in page.blocks.items()}
    data = game["for_script"] | {"slots": slots, "edge": game["edge"]}
    text = json.dumps(data, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def _hash(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
