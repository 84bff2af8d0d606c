"""A learner's own copies of the course's notebooks: making, finding, correcting and resetting them.

Whatever is displaced here is first kept in `attempts/`.
"""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from .. import course, files
from ..course import CourseError
from ..notebooks import corrections, reading
from ..notebooks.reading import Notebook

HAS_BUTTONS = "BAYES_COURSE_BUTTONS"  # set by the server extension, for its kernels to inherit
_KEPT_NAME = re.compile(r"\d{4}-\d\d-\d\d-\d{4}-\d+-(.+)")  # version 1.0 left the last part out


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
    """One that Jupyter has opened may still be open, so it waits until it is next opened."""
    make_missing(root)
    for path, original in course.originals(root).items():
        if path.exists() and not _has_been_opened(path):
            refresh(path, original)


def refresh(path: Path, original: Path) -> None:
    """Give a notebook its newest text, unless somebody has typed in it. Outputs are kept."""
    copy, content = read(path), original.read_bytes()
    if not path.exists():
        files.write(path, content)
    elif copy and not copy.worked_in and copy.untouched != reading.read(content).untouched:
        files.write(path, _corrected(path, original) if copy.was_run else content)


def behind(root: Path) -> dict[Path, Path]:
    """The notebooks whose originals have been corrected, with those originals."""
    originals = course.originals(root)
    for unit, notebooks in exercises_by_unit(root).items():
        if original := originals.get(course.notebook(root / "exercises", unit)):
            originals |= {path: original for path, copy in notebooks.items() if copy.untouched}
    return {
        path: original
        for path, original in originals.items()
        if read(path) and corrections.is_behind(_as_json(path), _as_json(original))
    }


def take_corrections(root: Path) -> Done:
    lines, notebooks = [], behind(root)
    for path, original in notebooks.items():
        kept = replace(path, _corrected(path, original))
        lines.append(f"`{name_of(root, path)}` is corrected, and has all that you typed. {kept}")
    return Done(lines or ["Everything has its newest text already."], list(notebooks))


def _corrected(path: Path, original: Path) -> bytes:
    import nbformat.sign  # which is slow to import, and seldom needed

    newest = _as_json(original)
    before = nbformat.from_dict(_as_json(path) | {"nbformat": newest["nbformat"]})
    after = nbformat.from_dict(corrections.corrected(before, newest))
    # Jupyter shows saved quizzes only in a notebook that it has signed.
    notary = nbformat.sign.NotebookNotary()
    if notary.check_signature(before):
        notary.sign(after)
    notary.store.close()
    return f"{nbformat.writes(after)}\n".encode()


def start_over(root: Path, unit: str) -> Done:
    """Blank a unit's notebook of the usual name, unless it is a renamed one that has the work."""
    usual = course.notebook(root / "exercises", unit)
    found = exercises_by_unit(root).get(unit, {})
    worked = [path for path, notebook in found.items() if notebook.worked_in]
    path = where_the_work_is(root, usual)
    kept = replace(path, course.blank(usual).read_bytes())
    lines = [f"`{name_of(root, path)}` is blank again. {kept}"]
    lines += [f"`{name_of(root, other)}` is left as it is." for other in worked if other != path]
    return Done(lines, [path])


def kept_copies(root: Path) -> dict[Path, Path]:
    """Each notebook in attempts/, the newest first, with the one that it was kept from."""
    found = {}
    for path in [*root.glob("*/attempts/*.ipynb"), *root.glob("exercises/*/attempts/*.ipynb")]:
        folder, named = path.parents[1], _KEPT_NAME.fullmatch(path.name)
        found[path] = folder / (named[1] if named else f"{folder.name}.ipynb")
    return dict(sorted(found.items(), key=lambda pair: pair[0].name, reverse=True))


def bring_back(root: Path, name: str) -> Done:
    if not (path := kept_copies(root).get(root / name)):
        raise CourseError(f"There is no kept copy `{name}`.")
    kept = replace(path, (root / name).read_bytes())
    return Done([f"`{name_of(root, path)}` is back as it was. {kept}"], [path])


def replace(path: Path, content: bytes) -> str:
    """Write a file. Returns a sentence on where the work that was in it has gone, if it had any."""
    displaces = path.exists() and path.read_bytes() != content and may_hold_work(path)
    is_worth_saying = displaces and shows_work(path)
    if displaces:
        files.keep_attempt(path)
    files.write(path, content)
    return "What was there is kept in `attempts/` beside it." if is_worth_saying else ""


def may_hold_work(path: Path) -> bool:
    return path.suffix != ".ipynb" or reading.is_worked_in(path.read_bytes())


def shows_work(path: Path) -> bool:
    """A lesson of the authors' own copy has no stamp. It counts once it is run or opened."""
    is_lesson = path.parent.name == "lessons" and path.stem[:2].isdigit()
    if is_lesson and (lesson := read(path)) and not lesson.untouched:
        return lesson.was_run or _has_been_opened(path)
    return may_hold_work(path)


def _has_been_opened(path: Path) -> bool:
    """Jupyter makes a checkpoint of each notebook that it opens."""
    return (path.parent / ".ipynb_checkpoints" / f"{path.stem}-checkpoint.ipynb").exists()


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
            is_scratch = not (notebook.unit or notebook.checked() or path.stem in found)
            if not is_scratch:
                found.get(notebook.unit or path.parent.name, {})[path] = notebook
    return found


def where_the_work_is(root: Path, path: Path) -> Path:
    """What a link to `path` should open: if that has no work, a notebook that took it over."""
    found = exercises_by_unit(root).get(path.stem, {}) if path.parent.name == path.stem else {}
    worked = [other for other, notebook in found.items() if notebook.worked_in]
    return worked[0] if worked and path not in worked else path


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
