"""The manual says what the product does."""

import re
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

from app.rules.house import PRESETS, Options
from app.tables import commands
from app.tables.messages import TableView
from tests.client import play

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_example_bot_plays_a_game(server):
    ann = server.guest()
    ann = ann.connect(ann.make_table(preset="tournament"))
    command = [sys.executable, ROOT / "scripts/example_bot.py", f"{server.url}/t/{ann.code}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as bot:
        ann.until(lambda view: view["seats"][1])
        ann.do("start", bots="casual")
        score = play([ann])["score"]
        assert bot.communicate()[0] == f"The final score is {score}\n"


def test_the_house_rules_page_has_every_option_with_its_sentence_and_every_preset():
    page = (ROOT / "docs/house-rules.md").read_text(encoding="utf-8")
    for name, field in Options.model_fields.items():
        assert f"`{name}`" in page
        assert field.description in page
    assert all(f"`{preset}`" in page for preset in PRESETS)


def test_the_api_page_has_every_route_command_and_field(server):
    page = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    kinds = [
        get_args(each.model_fields["type"].annotation)[0]
        for each in get_args(get_args(commands.Command)[0])
    ]
    routes = server.http.get("/openapi.json").json()["paths"]
    paths = {re.sub(r"\{\w+\}", "ID", path) for path in routes}
    assert [name for name in (*kinds, *TableView.__annotations__) if f"`{name}`" not in page] == []
    assert [path for path in paths if f" {path}`" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    targets = re.findall(r'(?:\]\(|src=")(?!http)([^)#"]+)', page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
