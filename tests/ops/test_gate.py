"""Other sites, forwarded headers, secrets, and what an operator can see."""

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import select
from websockets.exceptions import InvalidStatus

from app.db.schema import metadata
from tests.client import Socket, play

FORWARDED = {"x-forwarded-proto": "https", "x-forwarded-host": "euchre.example.org"}


@pytest.mark.parametrize("origin", ["https://elsewhere.example", "null", "http://127.0.0.1:1"])
def test_another_site_can_open_no_socket_and_write_nothing(server, origin):
    ann = server.guest()
    for path in ("/ws/lobby", f"/ws/tables/{ann.make_table()}"):
        with pytest.raises(InvalidStatus, match="403"):
            Socket(server, path, origin=origin)
    headers = {"cookie": f"euchre={ann.token}", "origin": origin}
    assert server.http.patch("/api/me", json={"name": "Eve"}, headers=headers).status_code == 403
    assert ann.get("/api/me").json()["name"] == "Ann"


def test_a_write_with_no_origin_is_refused_if_the_browser_says_it_crossed_sites(server):
    assert server.http.post("/api/guests", headers={"sec-fetch-site": "cross-site"}).is_client_error


def test_our_own_pages_may_by_either_address(launch):
    server = launch(public_url="https://Euchre.example.org:443/")
    for origin in (server.url, "https://euchre.example.org"):
        assert server.http.post("/api/guests", headers={"origin": origin}).status_code == 201
        Socket(server, "/ws/lobby", origin=origin)


@pytest.mark.parametrize("path", ["/", "/rules", "/nowhere", "/api/me", "/static/a/manifest.json"])
def test_every_answer_has_a_strict_content_security_policy(server, path):
    headers = server.http.get(path, headers={"accept": "text/html"}).headers
    policy = headers["content-security-policy"]
    assert policy.startswith("default-src 'self';")
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy
    assert headers["x-content-type-options"] == "nosniff"


@pytest.mark.parametrize(("proxies", "believed"), [("127.0.0.0/8", True), ("192.0.2.7", False)])
def test_forwarded_headers_count_only_from_a_configured_proxy(launch, proxies, believed):
    server = launch(trusted_proxies=proxies)
    cookie = server.http.post("/api/guests", headers=FORWARDED).headers["set-cookie"]
    link = server.guest().post("/api/me/link", headers=FORWARDED).json()["url"]
    server.http.get("/", headers={"x-forwarded-for": "192.0.2.1, 192.0.2.2"})
    counted = {address for _, address in server.site.limits._traffic} - {"127.0.0.1"}
    assert ("Secure" in cookie) == believed
    assert link.startswith("https://euchre.example.org/" if believed else server.url)
    assert counted == ({"192.0.2.2"} if believed else set())


def test_no_secret_is_stored_or_logged(launch, caplog):
    caplog.set_level("INFO")
    caplog.set_level("WARNING", "httpx")
    server, password = launch(), "correct horse battery"
    ann = server.guest()
    ann.post("/api/me/account", json={"username": "ann", "password": password}).raise_for_status()
    link = ann.post("/api/me/link").json()["url"].partition("#")[2]
    code = server.game_with_bots(ann).code
    with server.database.writer.begin() as db:
        stored = str([db.execute(select(table)).all() for table in metadata.sorted_tables])
        db.exec_driver_sql("DROP TABLE sessions")
    assert ann.get(f"/t/{code}").status_code == 503
    assert "failed a request" in caplog.text
    for secret in (ann.token, link, password):
        assert secret not in stored + caplog.text
    assert code not in caplog.text


def test_metrics_are_not_public(server, launch):
    assert server.http.get("/metrics", headers={"authorization": "Bearer x"}).status_code == 404
    guarded = launch(metrics_token="sesame")
    for headers in ({}, {"authorization": "Bearer x"}, {"authorization": "Bearer é".encode()}):
        assert guarded.http.get("/metrics", headers=httpx.Headers(headers)).status_code == 404


def test_metrics_count_what_happened(launch):
    server = launch(metrics_token="sesame")
    view = play([server.game_with_bots(rules={"deals": 1})])
    text = server.http.get("/metrics", headers={"authorization": "Bearer sesame"}).text
    figures = {s.name: s.value for f in text_string_to_metric_families(text) for s in f.samples}
    assert figures["euchre_log_entries_total"] == view["step"]
    assert figures["euchre_tables"] == figures["euchre_table_sockets"] == 1
    assert figures["euchre_paused"] == 0
