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

import pytest
import yaml
from packaging.requirements import Requirement

from bayes_course.publishing import release

from helpers import ROOT, UNIT, answering, grades, hand_in


def test_conda_and_pip_are_asked_for_the_same_versions():
    *conda, pip = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]
    names = {"matplotlib-base": "matplotlib", "pytorch-cpu": "torch"}
    assert conda[:2] == ["python=3.12", "pip"]  # the only form of pin that Binder detects
    wanted = [re.sub(r"^[\w-]+", lambda m: names.get(m[0], m[0]), line) for line in conda[2:]]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert set(map(Requirement, wanted + pip["pip"])) == set(
        map(Requirement, project["dependencies"])
    )


def test_run_py_installs_once_and_again_only_when_it_must(tmp_path):
    for name in ("run.py", "pyproject.toml", "environment.yml"):
        shutil.copy(ROOT / name, tmp_path)
    script, steps = runpy.run_path(str(tmp_path / "run.py"))["install"].__globals__, []

    def step(message, *command):
        steps.append(command[-1] if "pip" in command else "create")
        (tmp_path / ".venv").mkdir(exist_ok=True)
        if steps == ["create", "."]:
            raise KeyboardInterrupt

    script |= {"step": step, "python": lambda: "python"}
    with pytest.raises(KeyboardInterrupt):
        script["install"]("")
    for extra in ("", "", "test", "test", ""):
        script["install"](extra)
    (tmp_path / "environment.yml").write_text("changed")
    script["install"]("")
    assert steps == ["create", ".", "create", ".", ".[test]", "create", "."]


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
