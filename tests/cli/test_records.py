import pytest
from typer.testing import CliRunner

from app.cli import cli
from app.records.egn.write import write_file
from tests.records.played import NAMES, four_guests, played, put_on_record


@pytest.fixture
def euchre(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    settings = {"EUCHRE_DATABASE_URL": server.settings.database_url}
    return lambda *words: CliRunner().invoke(cli, words, env=settings)


def test_verify_checks_a_downloaded_record_against_a_hash(server, euchre, tmp_path):
    (ann, *_), ids = four_guests(server)
    download = ann.get(f"/api/games/{put_on_record(server, played(0, ids))}")
    (tmp_path / "record.json").write_bytes(download.content)
    promised = download.json()["seed_hash"]
    verified = euchre("verify", "record.json", f" {promised.upper()}\n")
    assert (verified.exit_code, verified.output[:8]) == (0, "Verified")

    (tmp_path / "game.egn").write_bytes(write_file(played(), NAMES))
    for words, cause in [
        (("record.json", "0" * 64), "NOT verified"),
        (("record.json", "abc"), "64 characters"),
        (("game.egn", promised), "not a game's record"),
        (("missing.json", promised), "Can't read missing.json"),
    ]:
        refused = euchre("verify", *words)
        assert (refused.exit_code, cause in refused.output) == (1, True)


def test_import_stores_all_of_the_files_or_none(server, euchre, tmp_path):
    ann, record = server.guest(), played(moves=30)
    (tmp_path / "good.egn").write_bytes(write_file(record, NAMES))
    (tmp_path / "bad.egn").write_text("{}")
    checked = euchre("import", "good.egn")
    assert f"Ann and Cy {record.score[0]}, Bob and Di {record.score[1]}" in checked.output
    assert "Warning: Deal 2 is unfinished" in checked.output
    assert "bad.egn: " in euchre("import", "good.egn", "bad.egn", "--player", ann.id).output
    assert "no player" in euchre("import", "good.egn", "--player", "nobody").output
    assert ann.get("/api/games").json()["games"] == []

    stored = euchre("import", "good.egn", "--player", ann.id)
    [game] = ann.get("/api/games").json()["games"]
    assert f"/games/{game['id']}" in stored.output
