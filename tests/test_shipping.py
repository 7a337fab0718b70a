"""bjlab as a user gets it: a wheel, installed outside the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from importlib import metadata
from pathlib import Path

import pytest

import bjlab
from support.processes import started

ROOT = Path(__file__).parents[1]
FOLDERS = ("tables", "sim", "solver", "scripts")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A new environment with the wheel in it. It borrows the dependencies of this one."""
    source, home = (tmp_path_factory.mktemp(name) for name in ("source", "venv"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    for name in FOLDERS:
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    pip = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")
    subprocess.run(
        [*pip, "wheel", "--no-deps", "--no-build-isolation", "."], cwd=source, check=True
    )
    venv.create(home, symlinks=os.name == "posix")
    install = ("--python", home, "install", "--no-deps", "--no-compile")
    subprocess.run([*pip, *install, *source.glob("*.whl")], check=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": home}))
    programs = Path(sysconfig.get_path("scripts", "venv", {"base": home}))
    (packages / "borrowed.pth").write_text(str(Path(pytest.__file__).parents[1]))
    return programs / "bjlab", packages / "bjlab"


@pytest.fixture
def user(tmp_path):
    """A folder with scripts that share bjlab's folder names, and an environment that finds them."""
    for name in FOLDERS:
        (tmp_path / f"{name}.py").write_text("raise SystemExit('the wrong module')")
    environment = {name: value for name, value in os.environ.items() if "NUMBA" not in name}
    environment |= dict.fromkeys(("HOME", "XDG_CACHE_HOME", "PYTHONPATH"), str(tmp_path))
    return {"cwd": tmp_path, "env": environment}


def test_the_wheel_holds_every_file(installed):
    def files(root):
        found = (path for name in FOLDERS for path in (root / name).rglob("*.*"))
        return {path.relative_to(root) for path in found if "__pycache__" not in path.parts}

    assert files(installed[1]) == files(ROOT) >= {Path(name, "py.typed") for name in FOLDERS[:3]}


def test_the_version_is_given_from_a_checkout_and_from_the_wheel(installed, user):
    assert bjlab.__version__ == metadata.version("bjlab")
    script = "import bjlab; print(bjlab.__version__)"
    with started(installed[0].with_name("python"), "-c", script, **user) as process:
        assert f'version = "{process.stdout.read().strip()}"' in (
            ROOT / "pyproject.toml"
        ).read_text("utf-8")


@pytest.mark.slow
def test_two_first_runs_compile_at_once_beside_a_users_own_sim(installed, user):
    line = (installed[0], "solve", "--method=exact", "--no-check")
    with started(*line, **user) as first, started(*line, **user) as second:
        results = [(*process.communicate(), process.returncode) for process in (first, second)]
    out = results[0][0]
    assert "-0.1928% (exact)" in out
    for printed, err, code in results:
        assert (printed, code) == (out, 0)
        assert err == "Compiling kernels, which later runs will reuse.\nWrote strategy.nc\n"
    with started(*line, **user) as third:
        assert third.communicate() == (out, "Wrote strategy.nc\n")
    # pip would leave anything else behind, where it would hide the next install.
    assert {path.suffix for path in installed[1].rglob("__pycache__/*")} <= {".pyc"}
    assert any(user["cwd"].rglob("*.kernel"))


@pytest.mark.slow
def test_it_runs_with_nowhere_to_keep_compiled_kernels(installed, user):
    # A file in the place of the cache folder stops even root, which permissions would not.
    user["env"] |= dict.fromkeys(("HOME", "XDG_CACHE_HOME"), str(user["cwd"] / "sim.py"))
    with started(installed[0], "edge", **user) as process:
        assert "0.1928%" in process.communicate()[0]
