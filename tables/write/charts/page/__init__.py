"""The page: one HTML file that needs no network, for one game or for all those of a sweep.

What differs between games is the blocks of `templates/page.html`, the details of each cell,
and the questions for practice. The first game is written into the page, so there is a chart even
without scripts. A sweep's games are each compressed, and the script unpacks the chosen one.

The page's content security policy lets nothing load and nothing run but its own style and script.
"""

from __future__ import annotations

import base64
import gzip
import hashlib
import json
from typing import Any

import numpy as np

from ....errors import InputError
from ....game.rules import rules_in_words
from ....lazy import xr
from ....results.hand_costs import read_hand_costs
from ....results.kinds import TABLE
from ....results.schema import rules_of
from ...templates import template
from .. import captions
from ..layout import narrowed, table_layout
from . import words
from .cells import MARGIN_STEPS, cells_in_line, describe_cell, read_choices
from .practice import list_questions, list_shoe

MAX_GAMES = 300

_STYLES = ("page.css", "chart.css", "practice.css", "sweep.css", "colours.css")
# They share one scope, and run in this order.
_SCRIPTS = ("page.js", "chart.js", "dealing.js", "record.js", "practice.js", "sweep.js")

Game = dict[str, Any]  # The variables that the template's blocks read


def page(table: xr.Dataset) -> bytes:
    """Write the page of one solved table."""
    return _render_page(_describe_game(table), controls=[], packed=[])


def sweep_page(sweep: xr.Dataset) -> bytes:
    """Write one page for all of a sweep's games, with a control for each varied rule."""
    ensure_fits_a_page(sweep.rules.size)
    varied = list(map(str, sweep.rules.dims))
    # The script finds a game by this order, in which the last rule varies fastest.
    places = (dict(zip(varied, index, strict=True)) for index in np.ndindex(sweep.rules.shape))
    games = (_describe_game(TABLE.checked(sweep.isel(place))) for place in places)
    first = next(games)
    controls = [words.make_control(name, sweep[name].values.tolist()) for name in varied]
    return _render_page(first, controls, packed=[_pack_game(first), *map(_pack_game, games)])


def ensure_fits_a_page(games: int) -> None:
    if not 0 < games <= MAX_GAMES:
        raise InputError(
            f"a page holds 1 to {MAX_GAMES} games, not {games:,}: vary less, or write .nc or .csv"
        )


def _describe_game(table: xr.Dataset) -> Game:
    rules = rules_of(table)
    choices = read_choices(table)
    layout = table_layout(table)
    edge = captions.edge_of(table)
    panels = {panel: layout.blocks_in(panel) for panel in narrowed(layout.panels)}
    cells = {
        (panel, line.label): cells_in_line(line, panel, layout.columns, choices)
        for panel, blocks in panels.items()
        for block in blocks
        for line in block.lines
    }
    block_notes = {
        block.name: captions.block_note(block.name, rules)
        for blocks in panels.values()
        for block in blocks
    }
    said_elsewhere = {*block_notes.values(), captions.SOFT_ROWS}
    return {
        "title": captions.title_of(rules),
        "rules": rules,
        "phrases": rules_in_words(rules),
        "edge": edge.headline,
        "certainty": edge.certainty,
        "confidence": None if captions.is_exact(table) else captions.confidence_of(table),
        "legend": words.make_legend(layout),
        "notes": [
            *layout.advice,
            *(note for note in layout.notes if note not in said_elsewhere),
        ],
        "block_notes": block_notes,
        "has_longer": any(line.longer for line in layout.lines),
        "panels": panels,
        "titles": {panel: words.name_section(panel, layout, rules) for panel in panels},
        "cells": cells,
        "terms": words.define_terms(rules, layout),
        "provenance": captions.provenance(table),
        "for_script": {
            "cells": [describe_cell(cell, table) for line in cells.values() for cell in line],
            "rules": str(rules),
            "shoe": list_shoe(rules),
            "questions": list_questions(rules, choices, read_hand_costs(table)),
            "notes": words.write_practice_notes(rules),
        },
    }


def _render_page(game: Game, controls: list[words.Control], packed: list[str]) -> bytes:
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


def _pack_game(game: Game) -> str:
    """Compress a game, with the markup that the script puts in the element named for each block."""
    html = template("page.html")
    slots = {name: "".join(render(html.new_context(game))) for name, render in html.blocks.items()}
    data = game["for_script"] | {"slots": slots, "edge": game["edge"]}
    text = json.dumps(data, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()


def _hash(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
