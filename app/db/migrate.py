"""Bringing a database up to this release's schema."""

import logging
import sqlite3
import time
from contextlib import closing
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from app.db.database import Database
from app.db.snapshot import snapshot
from app.paths import MIGRATIONS
from app.refusal import Refusal

MIGRATION_LOCK = 0xE0C4E  # Any number will do, as long as every process uses the same.
logger = logging.getLogger("euchre")


def alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def revision_of(db: Connection) -> str | None:
    return MigrationContext.configure(db).get_current_revision()


def is_current(revision: str | None) -> bool:
    """Whether a database at this revision needs no migration. A newer release's is refused."""
    scripts = ScriptDirectory.from_config(alembic_config())
    if revision and revision not in {script.revision for script in scripts.walk_revisions()}:
        raise Refusal("newer", "This database is from a newer release. Upgrade euchre-server.")
    return revision == scripts.get_current_head()


def migrate(database: Database) -> None:
    """Migrate under a lock, so that several processes can start at once."""
    file = database.file
    if file and not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        file.touch(0o600)  # It holds the hands of games in play. Its journal gets the same mode.
    with database.writer.begin() as db:
        if not file:
            db.exec_driver_sql("SET LOCAL lock_timeout = 0")
            db.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '1min'")
            db.exec_driver_sql(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})")
        if not is_current(revision := revision_of(db)):
            if revision and file:
                snapshot(file, backup := file.with_name(f"{file.name}.{revision}.backup"))
                logger.info("Before migrating, the database was saved as %s", backup)
            config = alembic_config()
            config.attributes["connection"] = db
            command.upgrade(config, "head")
            if revision:
                logger.info("The database was migrated from %s to %s.", revision, revision_of(db))
    if file:
        _use_write_ahead_log(file)


def _use_write_ahead_log(file: Path) -> None:
    """SQLite does not wait its turn for this, and another process may be starting too."""
    deadline = time.monotonic() + 10
    with closing(sqlite3.connect(file)) as connection:
        while True:
            try:
                connection.execute("PRAGMA journal_mode=WAL")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.02)
