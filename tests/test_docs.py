"""Every command and Python block in the README and the docs, page by page, at a small size.

The README's two commands that install bjlab are left to `.ci/run`. Of most pages, the
commands are only parsed, unless pytest is given --slow.
"""

import re
import shlex
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from bjlab import sim, solver, tables
from bjlab.scripts.app import _build_app
from support.processes import started
from support.slow import slow

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WITH_CODE = [page for page in PAGES if "```" in page.read_text("utf-8")]
QUICK = {"charts", "play", "python", "rules"}
BLOCK = re.compile(r"^(?:<!-- file: (\S+) -->\n+)?```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)

ROUGH = {"--precision": "0.05", "--tolerance": "0.05"}
SMALL = {
    "bjlab solve": ROUGH | {"--rounds": "1e5"},
    "bjlab check": {"--rounds": "1e5"},
    "bjlab simulate": {"--rounds": "1e6"},
    "bjlab par": {"--rounds": "1e5"},
    "bjlab side buster": {"--rounds": "1e5"},
    "bjlab trip": {"--trips": "200"},
    "bjlab sweep": ROUGH,
    "bjlab threshold": {"--experiments": "100"},
    "bjlab hit-until-bust": {"--games": "1000"},
    "bjlab evolve": {"--generations": "3", "--rounds": "1000"},
    "python -m bjlab.scripts.race": {"--runs": "1", "--generations": "2"},
    "bjlab count compare": {"--rounds": "1e6"},
    "bjlab count indices": {"--rounds": "5e5"},
    "bjlab count simulate": {"--rounds": "2e6"},
    "python -m bjlab.scripts.benchmark": {
        "--repeats": "1",
        "--rounds": "1e5",
        "--precision": "0.2",
    },
}


def shrunk(line):
    words = shlex.split(line, comments=True)
    for option, value in next(
        (v for start, v in SMALL.items() if line.startswith(start)), {}
    ).items():
        if option in words:
            words[words.index(option) + 1] = value
        else:
            words += [option, value]
    return words


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return str(server.getsockname()[1])


def test_every_command_in_the_pages_is_understood():
    blocks = [block for page in WITH_CODE for block in BLOCK.findall(page.read_text("utf-8"))]
    lines = [line for _, language, text in blocks if language == "sh" for line in text.splitlines()]
    commands = [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("bjlab ")]
    assert commands
    app = _build_app(None)
    for words in commands:
        app.parse_args(words)  # It raises at an unknown command or option.


def test_the_github_job_runs_the_commands_that_its_page_tries():
    text = (ROOT / "docs/ci.md").read_text("utf-8")
    steps = re.findall(r"- run: (bjlab .*)", text)
    assert len(steps) == 3
    assert set(steps) <= set(text.splitlines())


def test_no_output_in_the_pages_has_the_name_of_a_readers_file():
    text = "".join(page.read_text("utf-8") for page in PAGES)
    readers_files = {name for name, _, _ in BLOCK.findall(text) if name}
    written = re.findall(r'(?:-o |--faults |default: |(?:export|save)\([^"\n]*")([\w.-]+)', text)
    assert readers_files and written
    assert not readers_files & {*written, "hands.csv"}


@pytest.mark.parametrize(
    "page",
    [page if page.stem in QUICK else slow(page) for page in WITH_CODE],
    ids=lambda page: page.name,
)
def test_the_pages_commands_run(page, bjlab):
    names, blocks = (
        {},
        BLOCK.findall(re.sub(r"(?<=[: ])8786\b", free_port(), page.read_text("utf-8"))),
    )
    with ExitStack() as servers:
        for file, language, text in blocks:
            if file:
                Path(file).write_text(text)
            elif language == "python":
                exec(text, names)
            elif language == "sh":
                for line in text.splitlines():
                    run(shrunk(line), bjlab, servers)


def run(words, bjlab, servers):
    program, *arguments = words
    if program == "bjlab":
        outcome = bjlab("", *arguments)
        assert outcome.code == 0, (words, outcome.err)
        assert outcome.out
    elif program == "dask":
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        servers.enter_context(started(sys.executable, "-m", *words, **quiet))
    elif program == "pytest":
        subprocess.run([sys.executable, "-m", *words], check=True)
    elif program == "python":
        subprocess.run([sys.executable, *arguments], check=True)
    else:
        assert words[:3] == ["python3", "-m", "venv"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r'(?:\]\(|src=")(?!https?:)([^)#"]*)#?([^)"]*)', page.read_text("utf-8")
    ):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


def test_the_readme_lists_every_page_and_the_python_page_every_public_name():
    assert all(f"docs/{page.name}" in PAGES[0].read_text("utf-8") for page in PAGES[1:])
    text = (ROOT / "docs/python.md").read_text("utf-8")
    assert [
        n for m in (tables, sim, solver) for n in m.__all__ if not re.search(rf"`{n}\b", text)
    ] == []
