"""Write files atomically, back up a learner's notebook, and take digests of data."""

import filecmp
import hashlib
import json
import os
import shutil
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

MB = 2**20


def write(path: Path, content: bytes | str) -> bool:
    """Replace a file whole or not at all. Returns False if it already had this content."""
    data = content.encode() if isinstance(content, str) else content
    if path.is_file() and path.read_bytes() == data:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.part")
    partial.write_bytes(data)
    os.replace(partial, path)
    return True


def remove_folder(folder: Path, up_to: Path) -> None:
    """Delete a folder, if it is there, and the folders below `up_to` that this leaves empty."""
    if not folder.exists():
        return
    shutil.rmtree(folder)
    for parent in folder.parents:
        if parent == up_to or any(parent.iterdir()):
            return
        parent.rmdir()


def keep_attempt(path: Path) -> Path:
    """Copy a learner's file into `attempts/` beside it, unless the very same is there already."""
    if same := kept_copy(path):
        return same
    stamp = datetime.now().strftime("%Y-%m-%d-%H%M")
    names = (path.parent / "attempts" / f"{stamp}-{n}-{path.name}" for n in count(1))
    copy = next(name for name in names if not name.exists())
    write(copy, path.read_bytes())
    return copy


def kept_copy(path: Path) -> Path | None:
    """The file in `attempts/` that is the same as this one, if there is one."""
    kept = path.parent.glob(f"attempts/*{path.suffix}")
    return next((copy for copy in kept if filecmp.cmp(copy, path, shallow=False)), None)


def digest(*parts: Any) -> str:
    """A short hash of any data that JSON can hold."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def content_digest(content: bytes) -> str:
    """A short name for a file's content."""
    return hashlib.sha256(content).hexdigest()[:16]
