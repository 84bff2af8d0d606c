"""Files that follow from the totals. Each is written only when it is out of date or gone."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .. import files
from .ledger import Ledger


@dataclass(frozen=True)
class Page:
    fingerprint: str  # changes with anything that its content could
    content: Callable[[], str | bytes]


def write_pages(ledger: Ledger, folder: Path, pages: dict[str, Page]) -> None:
    """`pages` are by their paths in `folder`. Any that was written before and is not there goes."""
    written = ledger.table(f"page in {folder.name}", str)
    for name in written.items.keys() - pages.keys():
        (folder / name).unlink(missing_ok=True)
        if (parent := (folder / name).parent).exists() and not any(parent.iterdir()):
            files.remove_folder(parent, up_to=folder)
    stale = {
        name: page
        for name, page in pages.items()
        if written.items.get(name) != page.fingerprint or not os.path.exists(f"{folder}/{name}")
    }
    written.update(dict.fromkeys(stale, ""))  # in case we are killed, and the totals then go back
    for name, page in stale.items():
        files.write(folder / name, page.content())
    written.replace({name: page.fingerprint for name, page in pages.items()})
