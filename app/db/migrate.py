"""Bringing a database up to this release's schema."""

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from app.db.database import Database
from app.paths import MIGRATIONS
from app.refusal import Refusal

MIGRATION_LOCK = 0xE0C4E  # Any number will do, as long as every process uses the same.


def alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def migrate(database: Database) -> None:
    """Migrate under a lock, so that several processes can start at once."""
    config = alembic_config()
    scripts = ScriptDirectory.from_config(config)
    if database.file:
        database.file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with database.writer.begin() as db:
        if not database.file:
            db.exec_driver_sql("SET LOCAL lock_timeout = 0")
            db.exec_driver_sql(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})")
        current = MigrationContext.configure(db).get_current_revision()
        if current and current not in {script.revision for script in scripts.walk_revisions()}:
            raise Refusal("newer", "This database is from a newer release. Upgrade euchre-server.")
        config.attributes["connection"] = db
        command.upgrade(config, "head")
    if database.file:
        with database.reader.connect() as db:
            db.exec_driver_sql("PRAGMA journal_mode=WAL")
