"""Real databases and real servers, for every test."""

import logging
import os
import time
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
import time_machine
from hypothesis import settings

from app.db.database import Database
from app.db.migrate import migrate
from bench.postgres import Postgres, find_programs
from tests.servers import Server

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _no_skipping_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _no_skipping_in_ci((yield))


def _no_skipping_in_ci(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"CI allows no skips: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def no_logged_errors(caplog):
    """A traceback in the server's log fails the test that caused it."""
    yield
    assert not [r for r in caplog.get_records("call") if r.levelno >= logging.ERROR]


@pytest.fixture(scope="session")
def shared():
    """The reference material beside the checkout."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("../shared is missing")
    return folder


@pytest.fixture(scope="session")
def postgres():
    if find_programs() is None:
        pytest.skip("PostgreSQL is not installed")
    with Postgres() as cluster:
        yield cluster


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    """An empty database of each kind."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/euchre.db"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def database(database_url):
    """A migrated database of each kind."""
    with closing(Database(database_url)) as opened:
        migrate(opened)
        yield opened


@pytest.fixture(scope="session")
def _shared_server(tmp_path_factory):
    with Server(
        f"sqlite:///{tmp_path_factory.mktemp('site')}/euchre.db", warm_bots=True
    ) as running:
        yield running


@pytest.fixture
def server(_shared_server):
    """A server on SQLite, with no rate limits, that many tests share."""
    yield _shared_server
    _shared_server.hang_up()


@pytest.fixture
def launch(tmp_path):
    """Start servers of this test's own: `launch()`, or `launch(database_url, rate_limits=True)`."""
    with ExitStack() as running:

        def start(url=f"sqlite:///{tmp_path}/euchre.db", **options):
            return running.enter_context(Server(url, **options))

        yield start


@pytest.fixture
def clock():
    """`clock(server, seconds)` moves the time on, and has that server notice."""
    with time_machine.travel(time.time()) as traveller:

        def advance(server, seconds):
            traveller.shift(seconds)
            server.notice_the_time()

        yield advance
