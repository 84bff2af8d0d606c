"""A learner's own copies of the course's notebooks: making, finding, correcting and resetting them.

Whatever is displaced here is first kept in `attempts/`.
"""

import json
from dataclasses import dataclass, field
from pathlib import Path

from .. import course, files
from ..course import CourseError
from ..notebooks import corrections, reading
from ..notebooks.reading import Notebook

HAS_BUTTONS = "BAYES_COURSE_BUTTONS"  # set by the server extension, for its kernels to inherit


@dataclass(frozen=True)
class Done:
    """What to tell the learner, and the notebooks that are no longer as an open tab shows them."""

    lines: list[str]
    changed: list[Path] = field(default_factory=list)


def make_missing(root: Path) -> None:
    """Copy each original that has no copy. Exercises that were only renamed still have theirs."""
    for path, original in course.originals(root).items():
        is_renamed = path.parent.name == path.stem and any(path.parent.glob("*.ipynb"))
        if not (path.exists() or is_renamed):
            files.write(path, original.read_bytes())


def bring_up_to_date(root: Path) -> None:
    make_missing(root)
    for path, original in course.originals(root).items():
        if path.exists():
            refresh(path, original)


def refresh(path: Path, original: Path) -> None:
    """Give a notebook its newest text, unless somebody has typed in it. Outputs are kept."""
    copy, content = read(path), original.read_bytes()
    if not path.exists():
        files.write(path, content)
    elif copy and not copy.worked_in and copy.untouched != reading.read(content).untouched:
        files.write(path, _corrected(path, original) if copy.was_run else content)


def behind(root: Path) -> dict[Path, Path]:
    """The notebooks with work in them whose originals have been corrected, with those originals."""
    originals = course.originals(root)
    for unit, notebooks in exercises_by_unit(root).items():
        if original := originals.get(course.notebook(root / "exercises", unit)):
            originals |= dict.fromkeys(notebooks, original)
    return {
        path: original
        for path, original in originals.items()
        if (copy := read(path))
        and copy.worked_in
        and corrections.is_behind(_as_json(path), _as_json(original))
    }


def take_corrections(root: Path) -> Done:
    lines, notebooks = [], behind(root)
    for path, original in notebooks.items():
        kept = replace(root, path, _corrected(path, original))
        lines.append(f"`{name_of(root, path)}` is corrected, and has all that you typed. {kept}")
    return Done(lines or ["Everything has its newest text already."], list(notebooks))


def _corrected(path: Path, original: Path) -> bytes:
    import nbformat.sign  # which is slow to import, and seldom needed

    before = nbformat.reads(json.dumps(_as_json(path)), nbformat.NO_CONVERT)
    merged = corrections.corrected(before, _as_json(original))
    after = nbformat.reads(json.dumps(merged), nbformat.NO_CONVERT)
    # Jupyter shows saved quizzes only in a notebook that it has signed.
    notary = nbformat.sign.NotebookNotary()
    if notary.check_signature(before):
        notary.sign(after)
    notary.store.close()
    return f"{nbformat.writes(after)}\n".encode()


def start_over(root: Path, unit: str) -> Done:
    """Blank a unit's exercises: the notebook of the usual name or, failing that, a renamed one."""
    usual = course.notebook(root / "exercises", unit)
    found = exercises_by_unit(root).get(unit, {})
    worked = [path for path, notebook in found.items() if notebook.worked_in]
    path = worked[0] if worked and usual not in found else usual
    kept = replace(root, path, course.blank(usual).read_bytes())
    lines = [f"`{name_of(root, path)}` is blank again. {kept}"]
    lines += [f"`{name_of(root, other)}` is left as it is." for other in worked if other != path]
    return Done(lines, [path])


def replace(root: Path, path: Path, content: bytes) -> str:
    """Write a file. Returns a sentence on where the work that was in it has gone, if it had any."""
    displaces = path.exists() and path.read_bytes() != content and may_hold_work(path)
    kept = files.keep_attempt(path) if displaces else None
    files.write(path, content)
    return f"What was there is kept as `{name_of(root, kept)}`." if kept else ""


def may_hold_work(path: Path) -> bool:
    return path.suffix != ".ipynb" or reading.is_worked_in(path.read_bytes())


def notebooks_in(root: Path) -> list[Path]:
    """Those in the places where a learner might keep one, the last saved first."""
    patterns = ("*.ipynb", "[!.]*/*.ipynb", "exercises/[!.]*/*.ipynb")
    paths = [path for pattern in patterns for path in root.glob(pattern) if path.is_file()]
    paths = [path for path in paths if path.parent.name != "attempts"]
    return sorted(paths, key=lambda path: (-path.stat().st_mtime, path))


def exercises_by_unit(root: Path) -> dict[str, dict[Path, Notebook]]:
    """Each unit's exercise notebooks, however they have been renamed, moved or copied."""
    found: dict[str, dict[Path, Notebook]] = {u: {} for u in course.units(root / "exercises")}
    lessons = {course.lesson(root, unit) for unit in found}
    for path in notebooks_in(root):
        if path not in lessons and (notebook := read(path)):
            found.get(notebook.unit or path.parent.name, {})[path] = notebook
    return found


def read(path: Path) -> Notebook | None:
    """None if it is missing or damaged."""
    try:
        return reading.read(path.read_bytes())
    except (CourseError, FileNotFoundError):
        return None


def name_of(root: Path, path: Path) -> str:
    return path.relative_to(root).as_posix()


def _as_json(path: Path) -> corrections.Json:
    return json.loads(path.read_bytes(), strict=False)
