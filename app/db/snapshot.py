"""A copy of a SQLite file as it was at one instant, while others go on writing to it."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path


def snapshot(file: Path, target: Path) -> None:
    """The copy is private to its owner, and has its name only once it is whole and on disk."""
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        draft = Path(folder, "draft.db")
        draft.touch(0o600)
        with closing(sqlite3.connect(file, timeout=10)) as source:
            source.execute("PRAGMA synchronous=FULL")
            source.execute("VACUUM INTO ?", [str(draft)])
        draft.replace(target)
