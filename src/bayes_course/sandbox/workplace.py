"""The scratch folder in which a student's code runs: a course in miniature."""

import contextlib
import errno
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ..files import MB
from .limits import Limits

NOTEBOOK_FOLDER = Path("exercises", "unit")


@dataclass(frozen=True)
class Workplace:
    data: Path  # the course's data/
    attachments: Mapping[str, bytes] = field(default_factory=dict)  # handed in beside the notebook
    parent: Path | None = None  # where scratch folders are made, if not in the system's place

    @contextlib.contextmanager
    def scratch(self, limits: Limits) -> Iterator[Path]:
        """A fresh folder, in which the paths that notebooks use lead to the data."""
        with tempfile.TemporaryDirectory(dir=self.parent, ignore_cleanup_errors=True) as name:
            scratch = Path(name)
            require_space(scratch, limits)
            here = scratch / NOTEBOOK_FOLDER
            here.mkdir(parents=True)
            (scratch / "lessons").mkdir()
            for path, content in self.attachments.items():
                (here / path).parent.mkdir(parents=True, exist_ok=True)
                (here / path).write_bytes(content)
            if os.name == "nt":  # where making a link is a privilege
                shutil.copytree(self.data, scratch / "data")
            else:
                for folder in (scratch, here.parent, here):
                    self._link_data(folder / "data")
            yield scratch

    def _link_data(self, link: Path) -> None:
        if link.is_dir():  # the student handed in a data folder of their own
            for file in self.data.iterdir():
                if not (link / file.name).exists():
                    (link / file.name).symlink_to(file)
        elif not link.exists():
            link.symlink_to(self.data)


def require_space(folder: Path, limits: Limits) -> None:
    """A full disk is never a student's fault."""
    if shutil.disk_usage(folder).free < limits.disk_mb * MB:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(folder.parent))
