"""A copy of a SQLite file as it was at one instant, while others go on writing to it."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path


@contextmanager
def drafting(beside: Path | None) -> Iterator[Path]:
    """A private place to build a file, so that no half-made one ever has the final name."""
    with tempfile.TemporaryDirectory(dir=beside and beside.parent) as folder:
        yield Path(folder, "draft.db")


def snapshot(file: Path, target: Path) -> None:
    """The copy is private to its owner, and has its name only once it is whole and on disk."""
    with drafting(beside=target) as draft:
        draft.touch(0o600)
        with closing(sqlite3.connect(file, timeout=10)) as source:
            source.execute("PRAGMA synchronous=FULL")
            source.execute("VACUUM INTO ?", [str(draft)])
        draft.replace(target)
