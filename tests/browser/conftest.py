"""The system's Chromium, pointed at a real server."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from app.web.deps import COOKIE

AXE = Path(__file__).parents[2] / "scripts/lint/node_modules/axe-core/axe.min.js"
PATIENCE_MS = 30_000  # Only so that a broken test ends.
FLAGS = [
    # A page from lan.test is on loopback too, but has only what plain HTTP allows.
    "--host-resolver-rules=MAP lan.test 127.0.0.1",
    "--no-proxy-server",
    # An emulated GPU, and the address bar's own pages, cost more than the pages under test.
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess",
]
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def visit(browser, server):
    """`visit(path, person=None, size=(w, h), **context_options)` opens a browser of its own.

    A script error, a console error or a request to another host fails the test. A test that
    earns one on purpose, as by a 404, asserts what is in `page.problems` and then clears it.
    """
    pages = []

    def open_page(path, person=None, *, size=(1280, 800), site=server, **options):
        context = browser.new_context(
            base_url=site.url,
            viewport={"width": size[0], "height": size[1]},
            **{"reduced_motion": "reduce"} | options,
        )
        context.set_default_timeout(PATIENCE_MS)
        if person:
            context.add_cookies([{"name": COOKIE, "value": person.token, "url": site.url}])
        page = context.new_page()
        pages.append(page)
        page.problems = problems = []
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on("console", lambda line: line.type == "error" and problems.append(line.text))
        page.on("request", lambda sent: site.url in sent.url or problems.append(sent.url))
        if path:
            page.goto(path)
        return page

    yield open_page
    problems = [problem for page in pages for problem in page.problems]
    for page in pages:
        page.context.close()
    assert not problems


@pytest.fixture(scope="session")
def axe():
    """`axe(page)` fails on any violation of WCAG 2.2 AA, or of axe-core's best practices."""
    if not AXE.exists():
        pytest.skip("axe-core is not installed: run scripts/check-js")
    source = AXE.read_text()

    def check(page):
        if not page.evaluate("'axe' in window"):
            page.evaluate(source)
        found = page.evaluate(
            """axe.run({
                resultTypes: ["violations"],
                preload: false,
                rules: {"target-size": {enabled: true}},
            }).then(({violations}) => violations.flatMap(({id, nodes}) =>
                nodes.map((node) => `${id}: ${node.target}: ${node.failureSummary}`)))"""
        )
        assert not found, "\n".join(found)

    return check
