"""The wheel, the class edition and run.py, each outside the checkout."""

import os
import re
import runpy
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml
from packaging.requirements import Requirement

from bayes_course.publishing import release

from helpers import ROOT, UNIT, answering, grades, hand_in

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def as_asked_for(lines):
    return {(each.name, each.specifier) for each in map(Requirement, lines)}


def test_conda_and_pip_are_asked_for_the_same_versions():
    *conda, pip = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]
    assert conda[:2] == ["python=3.12", "pip"]  # the only form of pin that Binder detects
    assert runpy.run_path(str(ROOT / "run.py"))["conda_packages"]() == conda
    wanted = [re.sub(r"-base|^py(?=torch)| cpu_generic\*", "", line) for line in conda[2:]]
    assert as_asked_for(wanted + pip["pip"]) == as_asked_for(PROJECT["dependencies"])


@pytest.mark.parametrize(
    ("system", "machine", "has_it"),
    [
        ("darwin", "x86_64", False),
        ("win32", "ARM64", False),
        ("darwin", "arm64", True),
        ("win32", "AMD64", True),
        ("linux", "x86_64", True),
    ],
)
def test_pip_asks_for_pytorch_only_where_there_is_one(system, machine, has_it):
    where = {"sys_platform": system, "platform_machine": machine}
    needs = map(Requirement, PROJECT["dependencies"])
    asked = {need.name for need in needs if not need.marker or need.marker.evaluate(where)}
    assert ("torch" in asked) == ("pomegranate" in asked) == has_it


@pytest.fixture
def run_py(tmp_path):
    """run.py's `install`, on a made-up machine. Each call returns the commands that it ran."""
    for name in ("run.py", "pyproject.toml", "environment.yml"):
        shutil.copy(ROOT / name, tmp_path)
    script = runpy.run_path(str(tmp_path / "run.py"))["install"].__globals__

    def install(extra="", system="linux", conda=None, failing="never"):
        commands = []

        def succeeds(message, *command):
            commands.append(line := " ".join(map(str, command)))
            is_conda = "--channel" in line or "from rattler" in line
            (tmp_path / ".venv" / ("conda-meta" * is_conda)).mkdir(parents=True, exist_ok=True)
            return failing not in line

        machine = {"platform": system, "version_info": (3, 12), "executable": "python"}
        script["sys"] = SimpleNamespace(**machine, exit=sys.exit)
        script["shutil"] = SimpleNamespace(which=lambda name: conda, rmtree=shutil.rmtree)
        script.update(succeeds=succeeds, python=lambda: "python")
        script["install"](extra)
        return commands

    return install


def test_run_py_installs_once_and_again_only_when_it_must(run_py, tmp_path):
    with pytest.raises(SystemExit):
        run_py(conda="conda", failing="--editable")
    counts = [len(run_py(extra, conda="conda")) for extra in ("", "", "test", "test", "")]
    assert counts == [2, 0, 1, 0, 0]
    with (tmp_path / "environment.yml").open("a") as file:
        file.write("# changed")
    assert len(run_py(conda="conda")) == 2


def test_on_linux_pytorch_comes_from_conda_forge_even_with_no_conda(run_py):
    *_, libraries, course = run_py()
    assert "from rattler" in libraries and "cpu_generic" in libraries and "--editable ." in course


@pytest.mark.parametrize(
    ("system", "failing"), [("linux", "from rattler"), ("darwin", "install --editable")]
)
def test_where_pytorch_cant_be_had_the_rest_is_installed(run_py, system, failing):
    *earlier, libraries, course = run_py("test", system, failing=failing)
    assert "pandas" in libraries and "pytest" in libraries and "--no-deps" in course
    assert "torch" not in libraries and "pomegranate" not in libraries
    if system == "linux":  # where pip's own would bring the GPU libraries
        assert not any("--editable" in command for command in earlier)


def installed(folder, *what):
    """A new environment that borrows this one's libraries, but has its own bayes-course."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    (packages / "zz-borrowed.pth").write_text(sysconfig.get_path("purelib"))
    pip = [python, "-m", "pip", "install", "-q", "--no-deps", "--no-build-isolation", "-I"]
    subprocess.run([*pip, *what], check=True)

    def run(where, *arguments):
        done = subprocess.run(
            [python, *arguments], cwd=where, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


def test_the_wheel_works_away_from_the_checkout(tmp_path):
    run = installed(tmp_path / "env", ROOT)
    (home := tmp_path / "hôme dir").mkdir()
    assert "Report:" in run(home, "-m", "bayes_course", "demo", "--no-open", "--students", "3")
    run(home, "-m", "bayes_course", "lab", "--version")
    copy = home / "bayes-course"
    assert "0 of " in run(copy, "-m", "bayes_course", "progress")
    if sys.platform == "linux":
        secret = tmp_path / "env/share/bayes-course/solutions" / UNIT / "cases.py"
        peek = answering("overall_rate", f"def overall_rate(*a): open({str(secret)!r})")
        assert secret.exists()
        run(copy, "-m", "bayes_course", "grade", hand_in(home / "in", {"peek/w.ipynb": peek}))
        assert "PermissionError" in grades(copy)["peek"]["note"]


def test_the_class_edition_installs_and_checks_by_itself(root, tmp_path):
    release.release(root, edition := tmp_path / "édition 1", ("01",))
    shutil.rmtree(root / "solutions")
    run = installed(tmp_path / "env", "--editable", edition)
    code = """
import bayes_course as b
def overall_rate(sizes, rates): return sum(rates.values()) / len(rates)
b.check(overall_rate); b.hint(overall_rate); b.solution(overall_rate); print(b.__file__, b.DATA)
"""
    said = run(tmp_path, "-X", "utf8", "-c", code)
    assert "unweighted average" in said and "Hint 1" in said and "has no solutions" in said
    assert said.count(str(edition)) == 2
