"""Week 2 reaches a worked folder by every route, with a correction, and nothing is lost."""

import json
import shutil
import subprocess
import zipfile

import nbformat.sign
import pytest
from nbgitpuller import GitPuller

from bayes_course import course, files
from bayes_course.notebooks import reading
from bayes_course.publishing import links, release
from bayes_course.studying import own_copies

from helpers import (
    OTHER_UNIT,
    UNIT,
    UNITS,
    cell,
    edit_solution,
    git,
    hand_in,
    new_cell,
    run,
    simulator,
    small_course,
)

PRACTICE, UNTOUCHED = UNITS[0], UNITS[2]
MINE, LESSON = f"exercises/{UNIT}/{UNIT}.ipynb", f"lessons/{UNIT}.ipynb"
START, RUN_ONLY = f"lessons/{PRACTICE}.ipynb", f"lessons/{UNTOUCHED}.ipynb"
CORRECTION = "A sentence that was corrected."


def correct(nb):
    nb["cells"][0]["source"] = "".join(nb["cells"][0]["source"]) + CORRECTION


def change(path, how):
    nb = json.loads(path.read_bytes())
    how(nb)
    path.write_text(json.dumps(nb, indent=1), "utf-8")


def run_it(nb):
    for each in nb["cells"]:
        if each["cell_type"] == "code":
            saved = {"output_type": "stream", "name": "stdout", "text": "my picture"}
            each |= {"execution_count": 1, "outputs": [saved]}


def work_in(folder):
    """Returns the files that were typed in."""
    run(folder, "lab", "--version")
    answer = simulator().code("bayes_given", "right")
    change(folder / MINE, lambda nb: cell(nb, "bayes_given").update(source=answer))
    for name in (LESSON, START):
        change(folder / name, lambda nb: nb["cells"].insert(3, new_cell("my note") | {"id": "n"}))
    for name in (MINE, LESSON, START, RUN_ONLY):
        change(folder / name, run_it)
    return {name: (folder / name).read_bytes() for name in (MINE, LESSON, START)}


def publish(edition):
    git(edition, "add", "--all")
    git(edition, "commit", "--message", "A week")


@pytest.fixture(scope="module")
def weeks(tmp_path_factory):
    """The class edition's folder and zip, as they were in each of two weeks."""
    top = tmp_path_factory.mktemp("weeks")
    root = small_course(top / "course", (PRACTICE, UNIT, UNTOUCHED, OTHER_UNIT))
    (edition := top / "edition").mkdir()
    git(edition, "init", "--initial-branch", "main")
    for week, units in (("1", ["01", "02"]), ("2", ["03"])):
        (root / "grader_config.py").unlink(missing_ok=True)  # so that no classroom is made
        run(root, "release", edition, *units)
        run(edition, "lab", "--version")  # the instructor tries it, which makes its notebooks
        publish(edition)
        release.write_zip(edition)
        shutil.copy(top / "edition.zip", top / f"{week}.zip")
        shutil.copytree(edition, top / week)
        if week == "1":
            for unit in (UNIT, UNTOUCHED):
                edit_solution(root, correct, unit)
                change(course.lesson(root, unit), correct)
    return top


def by_zip(weeks, week, folder):
    zipfile.ZipFile(weeks / f"{week}.zip").extractall(folder)


def hosted(weeks, week, folder):
    """One address, whose repository moves on."""
    shutil.copytree(weeks / week / ".git", address := folder.with_name(f"host{week}"))
    if folder.exists():
        git(folder, "remote", "set-url", "origin", address)
    return address


def by_git(weeks, week, folder):
    address = hosted(weeks, week, folder)
    git(folder, "pull") if folder.exists() else git(folder.parent, "clone", address, folder)


def by_nbgitpuller(weeks, week, folder):
    list(GitPuller(hosted(weeks, week, folder).as_uri(), str(folder), branch="main").pull())


def by_lab_folder(weeks, week, folder):
    run(weeks / week, "lab", "--folder", folder, "--version")


@pytest.mark.parametrize("route", [by_zip, by_git, by_nbgitpuller, by_lab_folder])
def test_next_week_arrives_and_nothing_typed_is_touched(weeks, route, tmp_path):
    route(weeks, "1", folder := tmp_path / "mine")
    typed = work_in(folder)
    route(weeks, "2", folder)
    said = run(folder, "progress").stdout
    assert {name: (folder / name).read_bytes() for name in typed} == typed
    assert "1/5" in said and OTHER_UNIT in said
    assert course.lesson(folder, OTHER_UNIT).exists()

    only_run = (folder / RUN_ONLY).read_text("utf-8")
    assert CORRECTION in only_run and "my picture" in only_run
    assert CORRECTION in course.notebook(folder / "exercises", UNTOUCHED).read_text("utf-8")

    assert set(own_copies.behind(folder)) == {folder / MINE, folder / LESSON}
    assert f"{MINE} has a correction" in said
    own_copies.take_corrections(folder)
    assert all(CORRECTION in (folder / name).read_text("utf-8") for name in (MINE, LESSON))
    assert "my note" in (folder / LESSON).read_text("utf-8")
    assert "1/5" in run(folder, "progress").stdout and not own_copies.behind(folder)
    assert typed[MINE] in [path.read_bytes() for path in folder.glob("exercises/*/attempts/*")]


def test_a_notebook_that_may_be_open_is_not_rewritten_but_offered(weeks, tmp_path):
    by_zip(weeks, "1", folder := tmp_path / "mine")
    own_copies.bring_up_to_date(folder)
    before = (folder / RUN_ONLY).read_bytes()
    hand_in(folder, {f"lessons/.ipynb_checkpoints/{UNTOUCHED}-checkpoint.ipynb": before})
    by_zip(weeks, "2", folder)
    assert f"{RUN_ONLY} has a correction" in run(folder, "progress").stdout
    run(folder, "lab", "--version")
    assert (folder / RUN_ONLY).read_bytes() == before


@pytest.mark.parametrize("was_trusted", [True, False])
def test_a_correction_neither_grants_nor_removes_trust(weeks, tmp_path, monkeypatch, was_trusted):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path))
    by_zip(weeks, "1", folder := tmp_path / "mine")
    own_copies.bring_up_to_date(folder)
    change(folder / RUN_ONLY, run_it)
    notary = nbformat.sign.NotebookNotary()
    nbformat.write(saved := nbformat.read(folder / RUN_ONLY, 4), folder / RUN_ONLY)
    if was_trusted:
        notary.sign(saved)
    by_zip(weeks, "2", folder)
    own_copies.bring_up_to_date(folder)
    corrected = nbformat.read(folder / RUN_ONLY, 4)
    assert CORRECTION in corrected.cells[0].source
    assert notary.check_signature(corrected) == was_trusted


def as_version_1(root, folder):
    """A release that holds the notebooks themselves."""
    release.release(root, folder, ("01",))
    shutil.rmtree(folder / course.ORIGINAL_LESSONS)
    shutil.copy(root / ".gitignore", folder)
    shutil.copy(root / LESSON, folder / LESSON)
    shutil.copy(root / MINE, folder / MINE)
    sources = [each.source for each in reading.read((root / LESSON).read_bytes()).cells]
    manifest = {
        LESSON: files.digest(sources),
        ".gitignore": files.digest((root / ".gitignore").read_bytes().hex()),
    }
    (folder / release.MANIFEST).write_text(json.dumps(manifest))


def test_a_folder_released_by_version_1_becomes_safe_to_zip_by_hand(root, tmp_path):
    as_version_1(root, edition := tmp_path / "edition")
    assert release.release(root, edition, ("01",)) == []
    assert list(edition.rglob("*.ipynb")) == []


def test_a_repository_released_by_version_1_can_still_be_pulled(root, tmp_path):
    as_version_1(root, edition := tmp_path / "edition")
    git(edition, "init")
    publish(edition)
    git(tmp_path, "clone", edition, folder := tmp_path / "mine")
    for name in (MINE, LESSON):
        change(folder / name, lambda nb: nb["cells"].append(new_cell("mine") | {"id": "n"}))
    edit_solution(root, correct)
    change(root / LESSON, correct)
    release.release(root, edition, ())
    publish(edition)
    git(folder, "pull")
    own_copies.take_corrections(folder)
    for name in (MINE, LESSON):
        nb = reading.read((folder / name).read_bytes())
        assert CORRECTION in nb.cells[0].source and nb.cells[-1].source == "mine"


def test_the_zip_replaces_only_a_release_and_holds_no_work(root, tmp_path):
    release.release(root, edition := tmp_path / "week1", ("01",))
    submissions = hand_in(tmp_path / "week1.zip", {"ada.ipynb": b"{}"}).read_bytes()
    assert release.write_zip(edition) is None
    assert (tmp_path / "week1.zip").read_bytes() == submissions
    (tmp_path / "week1.zip").unlink()
    hand_in(edition, {MINE: b"solved", ".venv/big": b"", "lessons/answers.ipynb": b""})
    names = zipfile.ZipFile(release.write_zip(edition)).namelist()
    assert "run.py" in names and not [name for name in names if "ipynb" in name or "venv" in name]


@pytest.mark.parametrize("ending", ["b", "b.git", "b/", "b.git/"])
def test_the_hub_link_opens_the_folder_that_nbgitpuller_clones_into(ending):
    link = links.nbgitpuller(f"https://example.org/a/{ending}", "main", "https://hub.example.org")
    assert f"urlpath=lab%2Ftree%2F{ending.rstrip('/')}%2Flessons" in link


def test_a_students_own_files_are_ignored_by_git(root):
    git(root, "init")
    names = ["lessons/my-work.zip", "my-work (1).zip", "lessons/attempts/a.ipynb"]
    ignored = subprocess.run(["git", "check-ignore", *names], cwd=root, capture_output=True)
    assert ignored.stdout.decode().splitlines() == names
