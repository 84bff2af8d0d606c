"""How the classes behind `nbgrader autograde` and the like call hooks and exporters.

For each student's folder, a converter calls its hook with the paths of the notebooks in it, and
then calls its exporter on each of them.
"""

from pathlib import Path
from typing import Any

Resources = dict[str, Any]  # what a converter tells its exporter
Export = tuple[Any, Resources]  # what the exporter returns: text, though nbconvert's types disagree


def course_root_in_hook() -> Path:
    """The course's folder. A hook is given no settings, but is run in that folder."""
    return Path.cwd()


def unit_in_hook(notebooks: list[str]) -> str:
    """The unit that a hook is called for. Its `assignment` argument may be only a pattern."""
    return Path(notebooks[0]).parent.name


def convert_only(notebooks: list[str], name: str) -> None:
    """From a hook, have the exporter called for just this file name, even if there is no such file.

    The hook is given the converter's own list, so changing it changes what is converted.
    """
    notebooks[:] = [str(Path(notebooks[0]).with_name(name))]


def key_in_exporter(resources: Resources) -> tuple[str, str]:
    """The student and unit that an exporter is called for."""
    return resources["nbgrader"]["student"], resources["nbgrader"]["assignment"]


def is_second_pass(filename: str, autograded: Path) -> bool:
    """Whether autograde is calling the exporter again, on the output of its first call.

    It means the first pass to clean the notebook, and the second to run it.
    """
    return Path(filename) == autograded


def exported(text: str, extension: str, resources: Resources) -> Export:
    """What an exporter returns, to have `text` saved under the notebook's name and `extension`."""
    return text, resources | {"output_extension": extension}
