"""Migrations, on both databases."""

import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import inspect, select

from app.db import record_schema, schema  # noqa: F401  (Importing declares the tables.)
from app.db.database import Database
from app.db.migrate import alembic_config, is_current, migrate, revision_of
from app.players import identity
from app.refusal import Refusal


def names(database):
    with database.reader.connect() as db:
        return db.scalars(select(schema.players.c.name)).all()


def test_the_migrations_match_the_models(database):
    with database.reader.connect() as db:
        context = MigrationContext.configure(db, opts={"compare_server_default": True})
        assert compare_metadata(context, schema.metadata) == []
        for name, table in schema.metadata.tables.items():  # Alembic does not compare these.
            key = inspect(db).get_pk_constraint(name)["constrained_columns"]
            assert key == [column.name for column in table.primary_key]


def test_a_database_from_a_newer_release_is_refused_untouched(database):
    with database.writer.begin() as db:
        identity.create_guest(db, "Ann")
        db.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    database.close()
    before = database.file and {path: path.read_bytes() for path in database.file.parent.iterdir()}
    with closing(Database(database.url)) as again:
        with pytest.raises(Refusal, match="newer release"):
            migrate(again)
        with again.reader.connect() as db:
            assert revision_of(db) == "9999"
        assert names(again) == ["Ann"]
    if before:
        assert {path: path.read_bytes() for path in database.file.parent.iterdir()} == before


def test_an_older_database_keeps_its_data_and_sqlite_is_backed_up_first(database_url, tmp_path):
    with closing(Database(database_url)) as database:
        with database.writer.begin() as db:
            config = alembic_config()
            config.attributes["connection"] = db
            command.upgrade(config, "0001")
            identity.create_guest(db, "Ann")
        migrate(database)
        migrate(database)
        with database.reader.connect() as db:
            assert is_current(revision_of(db))
        assert names(database) == ["Ann"]
    if database.file:
        [backup] = tmp_path.glob("*.backup")
        assert stat.S_IMODE(backup.stat().st_mode) == 0o600
        with closing(Database(f"sqlite:///{backup}")) as old, old.reader.connect() as db:
            assert (revision_of(db), names(old)) == ("0001", ["Ann"])


def test_a_migration_that_fails_leaves_nothing_half_done(database_url):
    with closing(Database(database_url)) as database:
        with database.writer.begin() as db:
            db.exec_driver_sql("CREATE TABLE grades (other INTEGER)")
        with pytest.raises(Exception, match="already exists"):
            migrate(database)
        assert inspect(database.reader).get_table_names() == ["grades"]


def test_several_can_migrate_at_once(database_url):
    def start(_):
        with closing(Database(database_url)) as database:
            migrate(database)
            return names(database)

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(start, range(4))) == [[]] * 4


def test_the_sqlite_file_and_its_journal_are_private_to_their_owner(tmp_path):
    with closing(Database(f"sqlite:///{tmp_path}/new/euchre.db")) as database:
        migrate(database)
        with database.writer.begin() as db:
            identity.create_guest(db, "Ann")
        modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in tmp_path.glob("new/*")}
    assert modes == dict.fromkeys(("euchre.db", "euchre.db-wal", "euchre.db-shm"), 0o600)
