"""Ways to make a database fail a running server, for the drill and the tests."""

import resource
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from psycopg import sql

from app.db.schema import metadata


@contextmanager
def no_room_for_files(pid: int) -> Iterator[None]:
    """The kernel fails every write to a file by this process. Linux only."""
    before = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        yield
    finally:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, before)


@contextmanager
def no_room_in_postgresql(url: str) -> Iterator[None]:
    """Every write fails with PostgreSQL's error for a full disk, and reads go on."""
    define = (
        "CREATE OR REPLACE FUNCTION disk() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN {} END$$"
    )
    attach = sql.SQL(
        "CREATE OR REPLACE TRIGGER disk BEFORE INSERT OR UPDATE ON {} EXECUTE FUNCTION disk()"
    )
    with psycopg.connect(url, autocommit=True) as db:
        db.execute(define.format("RAISE disk_full;"))
        for table in metadata.tables:
            db.execute(attach.format(sql.Identifier(table)))
        try:
            yield
        finally:
            db.execute(define.format("RETURN NULL;"))


def cut_listeners(url: str) -> int:
    """End the connections on which processes hear from each other, and say how many there were."""
    with psycopg.connect(url, autocommit=True) as db:
        return db.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
            " WHERE datname = current_database() AND query LIKE 'LISTEN %'"
        ).rowcount
