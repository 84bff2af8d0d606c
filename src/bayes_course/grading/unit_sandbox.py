"""The sandbox that a unit's answers run in: its libraries, its data and what it hides."""

from .. import course
from ..classroom.settings import Classroom
from ..notebooks import reading
from ..sandbox.launching import PRIVATE_FOLDERS, Sandbox

# A word in a unit's code, and what is then worth importing beforehand.
_LIBRARIES = {
    "": ["matplotlib.pyplot", "bayes_course.checking.plots"],  # anyone may draw in a scratch cell
    "show(": ["bayes_course.teaching.look"],
    "statsmodels": ["statsmodels.graphics.mosaicplot"],
    "count_mosaic": ["bayes_course.teaching.figures"],
    "scipy": ["scipy.special", "scipy.stats"],
    "sklearn": [
        *("sklearn.datasets", "sklearn.feature_extraction.text", "sklearn.metrics"),
        *("sklearn.model_selection", "sklearn.naive_bayes", "sklearn.pipeline"),
    ],
    "pomegranate": [
        *("pomegranate.bayes_classifier", "pomegranate.bayesian_network"),
        "pomegranate.distributions",
    ],
}


def sandbox_for(classroom: Classroom, unit: str) -> Sandbox:
    root, solution = classroom.root, course.notebook(classroom.solutions, unit)
    code = "\n".join(reading.read(solution.read_bytes()).code())
    libraries = {name for word, names in _LIBRARIES.items() if word in code for name in names}
    paths = (path for path in (root / "data").rglob("*") if path.is_file())
    data = {p.relative_to(root).as_posix(): p.read_bytes() for p in paths if p.suffix != ".pyc"}
    hidden = [
        str(path.resolve())
        for path in [classroom.folder, *(root / name for name in PRIVATE_FOLDERS)]
    ]
    return Sandbox(sorted(libraries), classroom.limits, hidden, data)
