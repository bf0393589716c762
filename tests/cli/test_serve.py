"""`euchre serve`: what it says, how it fails and how it ends."""

import signal
import socket
import subprocess
import sys
from contextlib import ExitStack

import httpx
import pytest
from typer.testing import CliRunner

from app.cli import cli, serve
from bench.postgres import free_port
from bench.process import Process
from tests.client import Person


@pytest.fixture
def complaint(tmp_path):
    """The one line with which `euchre serve` gives up."""
    handler = signal.getsignal(signal.SIGTERM)

    def run(*args, **env):
        env = {"EUCHRE_DATABASE_URL": f"sqlite:///{tmp_path}/euchre.db"} | env
        result = CliRunner().invoke(cli, ["serve", "--port", "0", *args], env=env)
        assert isinstance(result.exception, SystemExit)
        assert result.exit_code == 1
        [line] = result.stderr.splitlines()
        return line

    yield run
    signal.signal(signal.SIGTERM, handler)


def test_a_port_in_use_gets_one_clear_line(complaint):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in complaint("--port", str(port))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("EUCHRE_DATABASE_URL", "mysql://ann:sesame@here/euchre"),
        ("EUCHRE_DATABASE_URL", "euchre.db"),
        ("EUCHRE_PUBLIC_URL", "euchre.example.org"),
        ("EUCHRE_PUBLIC_URL", "https://example.org:port"),
        ("EUCHRE_RATE_LIMITS", "perhaps"),
        ("EUCHRE_TRUSTED_PROXIES", "*"),
    ],
)
def test_a_bad_setting_is_named(complaint, name, value):
    line = complaint(**{name: value})
    assert f"{name} is not valid" in line
    assert "sesame" not in line


def test_a_bad_option_is_named(complaint):
    assert "--public-url is not valid" in complaint("--public-url", "https://example.org/euchre")


def test_a_database_that_can_t_be_used_is_named_without_its_password(complaint, tmp_path):
    (tmp_path / "notes.txt").write_text("Not a database, though long enough to be one. " * 30)
    for path in (tmp_path / "notes.txt", tmp_path / "notes.txt/euchre.db", tmp_path):
        assert f"database at {path}" in complaint(EUCHRE_DATABASE_URL=f"sqlite:///{path}")
    line = complaint(EUCHRE_DATABASE_URL=f"postgresql://ann:sesame@127.0.0.1:{free_port()}/euchre")
    assert "refused" in line
    assert "sesame" not in line


def test_on_a_network_it_prints_that_address_and_a_qr_code(capsys):
    serve._announce("http://127.0.0.1:8000", "http://192.168.1.20:8000", None, "euchre.db")
    printed = capsys.readouterr().out
    assert "On your network it is at http://192.168.1.20:8000" in printed
    assert printed.count("█") > 100


def test_serving_needs_neither_numba_nor_postgresql_s_driver():
    check = "import sys, app.web.server; sys.exit(bool({'numba', 'psycopg'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


def test_two_start_at_once_and_sigterm_ends_each_cleanly_with_sockets_open(database_url, launch):
    with ExitStack() as stack:
        processes = [stack.enter_context(Process(database_url)) for _ in range(2)]
        for process in processes:
            url = f"http://127.0.0.1:{process.wait_until_ready().port}"
            process.http = stack.enter_context(httpx.Client(base_url=url, timeout=60))
            process.sockets = []
            assert f"Euchre is at {url}\n" in process.log
        ann = Person(processes[0], processes[0].http.post("/api/guests").json())
        code = ann.make_table(bots="casual", pace="relaxed")
        for process in processes:
            tab = ann.on(process).connect(code)
            assert process.end(patience=5) == 0
            assert tab.closing().code == 1012  # Which tells a client to come back.
            process.kill()
            assert "Its data is in" in "".join(process.log)
            assert "Traceback" not in "".join(process.log)
    assert ann.on(launch(database_url)).connect(code).view["hand"] == tab.view["hand"]


def test_sigterm_ends_it_even_while_the_database_hangs(launch, tmp_path):
    bystander = launch()
    with Process(bystander.settings.database_url) as process:
        url = f"http://127.0.0.1:{process.wait_until_ready().port}"
        httpx.get(f"{url}/api/tables", timeout=60).raise_for_status()
        with bystander.database.writer.begin():  # Holds the lock for which the process waits.
            assert httpx.get(f"{url}/healthz", timeout=60).status_code == 503
            assert process.end(patience=5) == 0
