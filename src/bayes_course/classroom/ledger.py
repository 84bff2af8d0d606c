"""classroom/record.db: the entries, which only grow, and tables of things worked out from them."""

import contextlib
import sqlite3
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Generic, Self, TypeVar

import msgspec

from .entries import Entry
from .history import History

T = TypeVar("T")
FILE = "record.db"
_SCHEMA = """
    CREATE TABLE IF NOT EXISTS entry (number INTEGER PRIMARY KEY, json BLOB NOT NULL);
    CREATE TABLE IF NOT EXISTS item (kind TEXT, key TEXT, json BLOB NOT NULL, UNIQUE (kind, key));
"""


class Ledger:
    """To use in a `with` block. Each write is whole or not at all, and is committed at once."""

    def __init__(self, path: Path) -> None:
        self._database = sqlite3.connect(path)
        self._database.executescript(_SCHEMA)
        self._depth = 0
        decoder = msgspec.json.Decoder(Entry)
        rows = self._database.execute("SELECT json FROM entry ORDER BY number")
        self.history = History([decoder.decode(text) for (text,) in rows])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def together(self) -> contextlib.AbstractContextManager[object]:
        """Make the writes in a `with` block one transaction."""
        stack = contextlib.ExitStack()
        if not self._depth:
            stack.enter_context(self._database)
        self._depth += 1
        stack.callback(self._leave)
        return stack

    def _leave(self) -> None:
        self._depth -= 1

    def execute_many(self, statement: str, rows: Iterable[tuple[object, ...]]) -> None:
        with self.together():
            self._database.executemany(statement, rows)

    def add(self, *entries: Entry) -> None:
        if entries:
            rows = [(msgspec.json.encode(entry),) for entry in entries]
            self.execute_many("INSERT INTO entry (json) VALUES (?)", rows)
            self.history = self.history.plus(*entries)

    def table(self, kind: str, item: type[T]) -> "Table[T]":
        decoder = msgspec.json.Decoder(item)
        rows = self._database.execute("SELECT key, json FROM item WHERE kind = ?", (kind,))
        return Table(self, kind, {key: decoder.decode(text) for key, text in rows})


class Table(Generic[T]):
    """A stored dict. Read `items`, and write through the methods."""

    def __init__(self, ledger: Ledger, kind: str, items: dict[str, T]) -> None:
        self._ledger, self._kind, self.items = ledger, kind, items

    def update(self, items: Mapping[str, T]) -> None:
        changed = {key: item for key, item in items.items() if self.items.get(key) != item}
        rows = [(self._kind, key, msgspec.json.encode(item)) for key, item in changed.items()]
        self._ledger.execute_many("INSERT OR REPLACE INTO item VALUES (?, ?, ?)", rows)
        self.items |= changed

    def replace(self, items: Mapping[str, T]) -> None:
        """Make these the only items."""
        gone = self.items.keys() - items.keys()
        with self._ledger.together():
            statement = "DELETE FROM item WHERE kind = ? AND key = ?"
            self._ledger.execute_many(statement, [(self._kind, key) for key in gone])
            self.update(items)
        for key in gone:
            del self.items[key]
