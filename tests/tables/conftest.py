import pytest

from bjlab.solver import solve
from bjlab.tables import Rules, export

# A shoe with no fives, and rules that take the most room to state
ODD_RULES = Rules.parse("ES10 RSA HSA SP8 ENHC 2.123457").replace(
    shoe=(*[10_000] * 4, 0, *[10_000] * 4, 20_000)
)
EVERY_PLAY = ["H", "S", "P", "Dh", "Ds", "Dp", "Rh", "Rs", "Rp", "Drh", "Drs", "Drp"]
EVERY_PLAY += ["Rdh", "Rds", "Rdp"]


@pytest.fixture(scope="session")
def _odd_table():
    table = solve(ODD_RULES, method="exact")
    plays = table.play.values.astype("U3")
    plays[-2:].flat[: len(EVERY_PLAY)] = EVERY_PLAY
    table.tie[-2, :3] = True
    return table.assign(play=table.play.copy(data=plays))


@pytest.fixture
def odd_table(_odd_table):
    """Long rules, a player's edge, empty pair plays, ties, and every play that there is."""
    return _odd_table.copy(deep=True)


@pytest.fixture(scope="session")
def gappy_table():
    """Its shoe has no twos and few fours, so that 73 cells are never dealt."""
    return solve(Rules(shoe=(5, 0, 4, 2, 3, 5, 6, 7, 6, 27)), method="exact")


@pytest.fixture
def written(tmp_path):
    """Export a dataset, and give the path."""

    def write(dataset, suffix, **options):
        export(dataset, tmp_path / f"out{suffix}", **options)
        return tmp_path / f"out{suffix}"

    return write
