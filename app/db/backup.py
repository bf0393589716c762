"""A backup is one SQLite file, whichever database it came from and whichever it goes back to."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sqlalchemy import Connection, func, insert, select

from app.db import record_schema, schema  # noqa: F401  (Importing declares the tables.)
from app.db.database import Database
from app.db.migrate import is_current, migrate, revision_of
from app.db.snapshot import drafting, snapshot
from app.refusal import Refusal

BATCH = 2000


def back_up(database: Database, target: Path) -> None:
    """Save one instant of a site that may be running. Nothing in it is changed or migrated."""
    if target.exists():
        raise Refusal("conflict", f"{target} already exists. Choose another name.")
    if database.file:
        _require_ours(database.file)
        snapshot(database.file, target)
        return
    with database.writer.connect().execution_options(isolation_level="REPEATABLE READ") as source:
        source.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
        if not is_current(revision_of(source)):
            raise Refusal("conflict", "This database is not this release's. Run `euchre serve`.")
        with drafting(beside=target) as draft:
            with _migrated(draft) as copy, copy.writer.begin() as db:
                _copy_rows(source, db)
            draft.rename(target)


def restore(backup: Path, database: Database) -> Path | None:
    """Make the site what it was in this backup. Returns where a replaced SQLite file is kept."""
    _require_ours(backup)
    with closing(sqlite3.connect(backup)) as connection:
        if connection.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            raise Refusal("invalid", f"{backup} is damaged.")
    if database.file:
        database.file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with drafting(beside=database.file) as draft:
        snapshot(backup, draft)
        with _migrated(draft) as copy, copy.reader.connect() as source:
            if not database.file:
                _fill_postgresql(source, database)
                return None
        replaced = _set_aside(database.file)
        draft.rename(database.file)
        return replaced


def _require_ours(file: Path) -> None:
    if not file.is_file():
        raise Refusal("not_found", f"There is no database at {file}.")
    with closing(sqlite3.connect(file)) as connection:
        try:
            connection.execute("SELECT 1 FROM alembic_version, log LIMIT 1")
        except sqlite3.DatabaseError as error:
            raise Refusal("invalid", f"{file} is not a Euchre database: {error}.") from None


@contextmanager
def _migrated(file: Path) -> Iterator[Database]:
    with closing(Database(f"sqlite:///{file}")) as database:
        migrate(database)
        yield database


def _set_aside(file: Path) -> Path | None:
    """Keep the file that is being replaced, with its journal, which must not meet the new one."""
    if file.exists():
        # Leaving WAL mode takes the only connection. A damaged file has nobody to disturb.
        with closing(sqlite3.connect(file, timeout=0)) as db, suppress(sqlite3.DatabaseError):
            try:
                db.execute("PRAGMA journal_mode=DELETE")
            except sqlite3.OperationalError:
                raise Refusal("conflict", f"{file} is in use. Stop the server first.") from None
    aside = file.with_name(f"{file.name}.{time.time_ns() // 10**6}.replaced")
    for suffix in ("", "-wal", "-shm"):
        with suppress(FileNotFoundError):
            Path(f"{file}{suffix}").rename(f"{aside}{suffix}")
    return aside if aside.exists() else None


def _fill_postgresql(source: Connection, database: Database) -> None:
    migrate(database)
    with database.writer.begin() as db:
        db.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
        db.exec_driver_sql("LOCK TABLE players IN EXCLUSIVE MODE")
        if db.scalar(select(schema.players.c.id).limit(1)):
            raise Refusal("conflict", f"{database.whereabouts} has players. Use an empty database.")
        _copy_rows(source, db)
        for table in schema.metadata.sorted_tables:
            if (serial := table.autoincrement_column) is not None:
                sequence = func.pg_get_serial_sequence(table.name, serial.name)
                db.execute(select(func.setval(sequence, func.max(serial))))
        db.exec_driver_sql("ANALYZE")


def _copy_rows(source: Connection, target: Connection) -> None:
    for table in schema.metadata.sorted_tables:
        rows = source.execute(select(table).execution_options(yield_per=BATCH))
        for batch in rows.mappings().partitions():
            target.execute(insert(table), [dict(row) for row in batch])
