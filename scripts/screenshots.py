"""Photograph a running server for the README, and draw the site's two PNGs from its SVGs.

Usage: python scripts/screenshots.py http://127.0.0.1:8000
"""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

ROOT = Path(__file__).parent.parent
MOVES = "[data-move]:not([aria-disabled], [data-move$=alone])"
MID_GAME = ".board:has(.slot + .slot):has(.dimmed):has(.tricks.some):not(:has([data-points='0']))"
# Each picture's screen, its theme, and what must be in sight.
SHOTS = {
    "table": ((1280, 800), "light", MID_GAME),
    "phone": ((390, 700), "dark", "[data-move=order]"),
}
PREVIEW = """
const {cardPicture} = await import(new URL("cards.js", document.scripts[0].src));
document.body.className = "felt";
document.body.style.cssText = `height: 100vh; text-align: center; padding-top: 30px;
    background-image: none`;
document.body.innerHTML = "<h1>Euchre</h1>";
document.body.firstChild.style.cssText = "font-size: 130px; margin-bottom: 40px";
["Jh", "Jd", "Ah", "Kh", "Qh"].forEach((face, index) => {
    const card = document.body.appendChild(cardPicture(face));
    const fan = index - 2;
    card.style.cssText = `--card: 220px; margin: 0 -22px; rotate: ${7 * fan}deg;
        translate: 0 ${11 * fan * fan}px`;
});
"""


def photograph(page: Page, name: str, wanted: str) -> None:
    """Play against bots until the table shows what is wanted."""
    page.request.post("/api/guests", data={"name": "Ann"})
    table = page.request.post("/api/tables", data={"bots": "casual", "pace": "instant"}).json()
    page.goto(f"/t/{table['code']}")
    moves = page.locator(MOVES)
    while True:
        moves.first.wait_for()
        if page.locator(wanted).count():
            break
        moves.first.click()
    page.mouse.move(0, 0)
    page.wait_for_load_state("networkidle")
    page.screenshot(path=ROOT / f"docs/img/{name}.jpg", quality=85)


def draw_pngs(browser: Browser, url: str) -> None:
    page = browser.new_page(viewport={"width": 1200, "height": 630})
    page.goto(f"{url}/rules")
    page.evaluate(f"async () => {{{PREVIEW}}}")
    page.wait_for_load_state("networkidle")
    page.screenshot(path=ROOT / "static/img/preview.png")

    page = browser.new_page(viewport={"width": 512, "height": 512})
    icon = (ROOT / "static/img/icon.svg").read_text()
    # A home screen rounds the corners itself, so they are filled in.
    page.set_content(f'<body style="margin: 0; background: #14634a">{icon}')
    page.screenshot(path=ROOT / "static/img/icon.png")


def main(url: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu"]
        )
        draw_pngs(browser, url)
        for name, ((width, height), theme, wanted) in SHOTS.items():
            page = browser.new_page(
                base_url=url,
                viewport={"width": width, "height": height},
                color_scheme="dark" if theme == "dark" else "light",
                reduced_motion="reduce",
            )
            photograph(page, name, wanted)


if __name__ == "__main__":
    main(sys.argv[1])
