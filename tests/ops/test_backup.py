"""`euchre backup` and `euchre restore`, within each database and from each to the other."""

import sqlite3
import stat
from contextlib import closing

import pytest
from sqlalchemy import insert, select
from typer.testing import CliRunner

from app.cli import cli
from app.db.database import Database
from app.db.migrate import migrate
from app.db.schema import metadata
from tests.client import play, to_move

SAMPLES = {str: "Zoë’s 🂡", int: 41, float: 0.1 + 0.2, bool: True, bytes: b"\x00\xff"}


def euchre(url, *args):
    result = CliRunner().invoke(cli, list(map(str, args)), env={"EUCHRE_DATABASE_URL": url})
    assert result.exception is None or isinstance(result.exception, SystemExit)
    return result


def contents(url):
    with closing(Database(url)) as database, database.reader.connect() as db:
        return {name: db.execute(select(table)).all() for name, table in metadata.tables.items()}


@pytest.fixture(params=["to sqlite", "to postgresql"])
def new_home(request, tmp_path):
    if request.param == "to sqlite":
        return f"sqlite:///{tmp_path}/new/euchre.db"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def backup(launch, tmp_path):
    server = launch()
    server.guest("Ann")
    euchre(server.settings.database_url, "backup", tmp_path / "backup.db")
    server.stop()
    return tmp_path / "backup.db"


def test_a_live_site_is_backed_up_and_its_game_goes_on_in_a_new_home(launch, new_home, tmp_path):
    server = launch()
    sockets = server.table_of_four(rules={"deals": 2})
    sockets[0].do("chat", text="Before")
    play(sockets, until=lambda view: view["deal"] == 2)
    assert euchre(server.settings.database_url, "backup", tmp_path / "b.db").exit_code == 0
    hands = [each.view["hand"] for each in sockets]
    to_move(sockets).move()

    assert euchre(new_home, "restore", tmp_path / "b.db").exit_code == 0
    moved = launch(new_home)
    sockets = [each.person.on(moved).connect(each.code) for each in sockets]
    assert [each.view["hand"] for each in sockets] == hands
    sockets[0].do("chat", text="After")
    view = play(sockets)
    assert sockets[0].person.get("/api/games").json()["games"][0]["id"] == view["game_id"]
    assert stat.S_IMODE((tmp_path / "b.db").stat().st_mode) == 0o600


def test_every_column_of_every_table_moves_and_ids_count_on(
    database, database_url, new_home, tmp_path
):
    rows = {t: {c.name: SAMPLES[c.type.python_type] for c in t.c} for t in metadata.sorted_tables}
    with database.writer.begin() as db:
        for table, row in rows.items():
            db.execute(insert(table), row)
    assert euchre(database_url, "backup", tmp_path / "b.db").exit_code == 0
    assert euchre(new_home, "restore", tmp_path / "b.db").exit_code == 0
    assert contents(new_home) == contents(database_url)
    with closing(Database(new_home)) as moved, moved.writer.begin() as db:
        for table, row in rows.items():
            if (serial := table.autoincrement_column) is not None:
                del row[serial.name]
                assert db.scalar(insert(table).returning(serial), row) == 42


def test_restoring_waits_for_the_server_to_stop_and_keeps_what_was_there(launch, backup, tmp_path):
    server = launch()
    url = server.settings.database_url
    server.guest("Bob")
    assert "Stop the server first" in euchre(url, "restore", backup).stderr
    server.stop()
    assert euchre(url, "restore", backup).exit_code == 0
    [kept] = tmp_path.glob("*.replaced")
    assert [row.name for row in contents(url)["players"]] == ["Ann"]
    assert {row.name for row in contents(f"sqlite:///{kept}")["players"]} == {"Ann", "Bob"}


def test_a_ruined_database_and_its_journal_are_replaced(backup, tmp_path):
    for name in ("euchre.db", "euchre.db-wal"):
        (tmp_path / name).write_bytes(b"ruined" * 1000)
    assert euchre(url := f"sqlite:///{tmp_path}/euchre.db", "restore", backup).exit_code == 0
    assert len(contents(url)["players"]) == 1


def test_a_postgresql_database_with_players_is_never_overwritten(backup, postgres):
    assert euchre(url := postgres.new_database(), "restore", backup).exit_code == 0
    assert "Use an empty database" in euchre(url, "restore", backup).stderr


def test_a_backup_that_is_no_use_is_refused_and_nothing_is_replaced(backup, tmp_path):
    url, whole = f"sqlite:///{tmp_path}/euchre.db", backup.read_bytes()
    (tmp_path / "cut.db").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "text.db").write_text("A shopping list")
    with closing(sqlite3.connect(backup)) as db, db:
        db.execute("UPDATE alembic_version SET version_num = '9999'")
    for name, cause in {
        "missing.db": "no database at",
        "text.db": "text.db is not",
        "cut.db": "cut.db is ",
        "backup.db": "newer release",
    }.items():
        assert cause in euchre(url, "restore", tmp_path / name).stderr
    assert not list(tmp_path.glob("*.replaced"))


def test_a_backup_overwrites_nothing_and_invents_nothing(backup, tmp_path):
    url = f"sqlite:///{tmp_path}/other.db"
    assert "no database at" in euchre(url, "backup", tmp_path / "b.db").stderr
    with closing(Database(url)) as database:
        migrate(database)
    assert "already exists" in euchre(url, "backup", backup).stderr
    assert "no folder" in euchre(url, "backup", tmp_path / "nowhere/b.db").stderr
