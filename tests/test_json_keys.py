"""docs/scripting.md lists every key that `--json` prints."""

import contextlib
import io
import json
import re
from pathlib import Path

from bjlab import solver, tables
from bjlab.scripts.app import run

SCRIPTING = Path(__file__).parents[1] / "docs/scripting.md"

# In order, since some read what others stored
COMMAND_LINES = (
    "solve --method exact --rounds 1e4 --values -o table.nc -o values.csv",
    "solve --precision 0.5 --tolerance 0.5 --no-check -o rough.nc",
    "check false.nc --rounds 1e4",
    "show table.nc --values",
    "check table.nc --rounds 1e4",
    "check values.csv --decks 1",
    "simulate --rounds 1e4",
    "trip --bankroll 500 --trips 100",
    "deal --rounds 100 -o log.csv",
    "audit log.csv --blackjack-pays 1 --max-cost 1",
    "rules",
    "rules free-bet",
    "edge --exceptions",
    "hand 10,6 A",
    "cell 16 10 --trials 100",
    "bust",
    "side",
    "side 21+3 --rounds 1000",
    "side over-13 --count --rounds 1000",
    "par --rounds 1e4 --side 21+3",
    "grade stand-at-17 --max-cost 1",
    "sweep --vary decks=1,2",
    "threshold --stand-at 17 --experiments 2",
    "hit-until-bust --games 100",
    "evolve --population 4 --rounds 100 --generations 1",
    "count removal --decks 1",
    "count indices --rounds 1e5",
    "count simulate --rounds 1e5 --enter 0 --leave -2 -o counts.nc",
    "count bet counts.nc --ramp 0:1,2:4 --bankroll 1000",
    "count bet counts.nc --spread 1-8 --ruin 5% --unit 10",
    "count bet counts.nc counts.nc --spread 1-8",
    "count compare 1D --rounds 1e5",
)


def command_of(line):
    return " ".join(line.split()[: 2 if line.startswith("count") else 1])


def printed(line):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        assert run(line.split()) in (0, 1), line
    return out.getvalue()


def printed_keys(line):
    """The keys of the command's object, and those of the items of its lists."""
    deals = line != "side" and "--seed" in printed(f"{command_of(line)} --help")
    fields = json.loads(printed(f"{line} {'--seed 1' if deals else ''} --json"))
    items = [item for value in fields.values() if isinstance(value, list) for item in value]
    keys = set(fields).union(*(item for item in items if isinstance(item, dict)))
    return {key for key in keys if key.isidentifier() and key != "A"}  # The rest are labels.


def documented_keys(command):
    rows = re.findall(r"^\| (`.*?) \| (.*) \|$", SCRIPTING.read_text("utf-8"), re.MULTILINE)
    borrowed = {"count compare": "count bet", "par": "side"}.get(command, command)
    names = (f"`{command}`", f"`{command.split()[0]}`", f"`{borrowed}`")
    text = " ".join(keys for commands, keys in rows if any(name in commands for name in names))
    keys = {"rules", *re.findall(r"`(\w+)`", text)}
    return keys | {key + ending for key in keys for ending in re.findall(r"`…(\w+)`", text)}


def test_the_table_of_json_keys_is_whole(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.setenv("COLUMNS", "200")
    tables.save(solver.solve(method="exact").assign(round_ev=1.0), "false.nc")
    keys = {(command_of(line), key) for line in COMMAND_LINES for key in printed_keys(line)}
    keys.remove(("sweep", "decks"))  # A varied rule
    assert ("edge", "rtp") in keys
    assert sorted((name, key) for name, key in keys if key not in documented_keys(name)) == []
