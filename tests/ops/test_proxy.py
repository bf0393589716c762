"""The arrangement of docker-compose.yml as plain servers: PostgreSQL, two of ours, and Caddy."""

import os
import shutil
import socket
import ssl
import subprocess
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
import yaml
from websockets.sync.client import connect

from bench.postgres import free_port
from tests import client
from tests.client import Person, play
from tests.ops.waiting import eventually
from tests.servers import Server

COMPOSE = yaml.safe_load((Path(__file__).parents[2] / "docker-compose.yml").read_text())
# Keep Caddy to loopback and to its own folder, with a certificate of its own making.
PRIVATELY = """{
    admin off
    default_bind 127.0.0.1
    auto_https disable_redirects
    local_certs
    skip_install_trust
}
"""


def test_only_the_proxy_is_exposed_and_only_the_proxy_is_believed():
    services = COMPOSE["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]
    assert services["database"]["network_mode"] == "none"
    proxy = services["proxy"]["networks"]["default"]["ipv4_address"]
    for app in ("app1", "app2"):
        assert services[app]["environment"]["EUCHRE_TRUSTED_PROXIES"] == proxy


@pytest.fixture
def site(launch, postgres, tmp_path, monkeypatch):
    if not shutil.which("caddy"):
        pytest.skip("Caddy is not installed")
    url, port = postgres.new_database(), free_port()
    apps = [launch(url), launch(url)]
    config = COMPOSE["configs"]["Caddyfile"]["content"]
    config = config.replace("${EUCHRE_DOMAIN:-:80}", f"localhost:{port}")
    for name, app in zip(("app1:8000", "app2:8000"), apps, strict=True):
        config = config.replace(name, f"127.0.0.1:{app.port}")
    (tmp_path / "Caddyfile").write_text(PRIVATELY + config)
    home = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(tmp_path))
    caddy = subprocess.Popen(["caddy", "run"], cwd=tmp_path, env=os.environ | home)
    try:
        eventually(lambda: list(tmp_path.glob("caddy/certificates/local/localhost/*.json")))
        trust = ssl.create_default_context(cafile=tmp_path / "caddy/pki/authorities/local/root.crt")
        origin = f"https://localhost:{port}"

        def connect_as_a_browser(uri, **options):
            raw = socket.create_connection(("127.0.0.1", port))
            uri = uri.replace("ws://127.0.0.1", "wss://localhost")
            return connect(uri, sock=raw, ssl=trust, origin=origin, **options)

        def answers():
            with suppress(httpx.TransportError):
                return http.get("/healthz").is_success

        monkeypatch.setattr(client, "connect", connect_as_a_browser)
        options = {"headers": {"origin": origin}, "timeout": 30, "trust_env": False}
        with httpx.Client(base_url=origin, verify=trust, **options) as http:
            eventually(answers)
            yield SimpleNamespace(http=http, port=port, url=origin, apps=apps, sockets=[])
    finally:
        caddy.kill()
        caddy.wait()


def test_a_game_over_https_outlives_one_of_the_two_processes(site):
    forged = {"x-forwarded-for": "192.0.2.7", "x-forwarded-host": "elsewhere.example"}
    answers = [site.http.post("/api/guests", headers=forged) for _ in range(4)]
    assert "Secure" in answers[0].headers["set-cookie"]
    people = [Person(site, answer.json()) for answer in answers]
    assert people[0].post("/api/me/link", headers=forged).json()["url"].startswith(site.url)
    assert {key[1] for app in site.apps for key in app.site.limits._traffic} == {"127.0.0.1"}

    sockets = Server.table_of_four(site, people=people, rules={"deals": 2})
    assert all(app.site.rooms.open_rooms for app in site.apps)
    step = play(sockets, until=lambda view: view["deal"] == 2)["step"]
    site.apps[0].stop()
    sockets = [each.person.connect(each.code) for each in sockets]
    assert sockets[0].view["step"] == step
    assert play(sockets)["status"] == "finished"
