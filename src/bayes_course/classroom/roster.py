"""classroom/roster.json: the last class list that was given for each unit."""

import json
from dataclasses import asdict, replace
from typing import Any

from .. import files
from ..lms.people import Person, match
from .settings import Classroom
from .submissions import Submission


def remember(
    classroom: Classroom, listed: list[Person], units: set[str], on_file: list[Submission]
) -> None:
    """Keep a roster for these units and, without what is theirs alone, for the others."""
    kept = _kept(classroom)
    general = [replace(p, time="", lms_id="" if p.system == "moodle" else p.lms_id) for p in listed]
    kept[""] = {"people": list(map(asdict, general)), "files": {}}
    for unit in units:
        timed = {s.key: s.digest for s in on_file if s.unit == unit}
        kept[unit] = {"people": list(map(asdict, listed)), "files": timed}
    files.write(classroom.folder / "roster.json", json.dumps(kept))


def recall(
    classroom: Classroom, unit: str, submissions: list[Submission]
) -> tuple[list[Person], dict[str, Person]]:
    """A unit's roster, and each submission's person. A time doesn't carry over to a newer file."""
    everything = _kept(classroom)
    kept = everything.get(unit) or everything.get("") or {"people": [], "files": {}}
    listed = [Person(**fields) for fields in kept["people"]]
    people = match(listed, {s.key: s.sender for s in submissions})
    for s in submissions:
        if s.key in people and kept["files"].get(s.key) != s.digest:
            people[s.key] = replace(people[s.key], time="")
    return listed, people


def _kept(classroom: Classroom) -> dict[str, Any]:
    path = classroom.folder / "roster.json"
    return json.loads(path.read_bytes()) if path.exists() else {}
