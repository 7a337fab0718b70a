from bjlab.solver import sweep
from bjlab.tables.game.fields import DECLARED


def test_a_sweep_names_its_rules_and_their_values_readably(written):
    games = sweep("1D SP1", vary={"ties_lose": [True], "double": ["9-11", "9-11-soft"]})
    assert f"<legend>{DECLARED['ties_lose'].label}</legend>" in written(games, ".html").read_text(
        "utf-8"
    )
    rows = written(games, ".csv").read_text("utf-8").splitlines()[1:]
    assert [row.split(",")[1] for row in rows] == ["9 to 11", "9 to 11 soft"]
