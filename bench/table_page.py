"""What the table page costs a phone: its first load, and the main thread's work for a click.

Usage: python -m bench.table_page http://127.0.0.1:8000
"""

import json
import shutil
import statistics
import sys

from playwright.sync_api import sync_playwright

SLOWDOWN = 4
CLICKS = 14
MOVE = "[data-move]:not([aria-disabled], [data-move$=alone])"
TRANSFERRED = "performance.getEntries().reduce((sum, e) => sum + (e.transferSize ?? 0), 0)"


def main(url: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu"]
        )
        page = browser.new_page(base_url=url, viewport={"width": 360, "height": 640})
        page.request.post("/api/guests", data={})
        table = page.request.post("/api/tables", data={"bots": "casual", "pace": "fast"}).json()
        page.goto(f"/t/{table['code']}", wait_until="networkidle")
        print(f"First load: {page.evaluate(TRANSFERRED) / 1000:.0f} KB")

        devtools = page.context.new_cdp_session(page)
        devtools.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
        browser.start_tracing(page=page, categories=["devtools.timeline"])
        for _ in range(CLICKS):
            page.locator(MOVE).first.click()
        events = json.loads(browser.stop_tracing())["traceEvents"]

    # The thread's own clock counts the slowdown's spinning, and not other programs' turns.
    clicks = [e for e in events if e.get("args", {}).get("data", {}).get("type") == "click"]
    ms = [click["tdur"] / 1000 for click in clicks if "tdur" in click]
    print(
        f"From a click to its move drawn, with the CPU slowed {SLOWDOWN} times: "
        f"median {statistics.median(ms):.0f} ms, worst {max(ms):.0f} ms, of {len(ms)}"
    )


if __name__ == "__main__":
    main(sys.argv[1])
