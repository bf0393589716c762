"""A small bot that plays by the public API alone: example_bot.py http://127.0.0.1:8000/t/CODE"""

import json
import sys
from typing import Any
from urllib.request import Request, urlopen

from websockets.sync.client import connect


def choose(view: dict[str, Any]) -> str:
    """Pass when allowed, play the first legal card, and discard the last."""
    legal: list[str] = view["legal"]
    return legal[-1] if legal[0].startswith("discard") else legal[0]


def merge(view: dict[str, Any], patch: dict[str, Any]) -> dict[str, Any]:
    for key, value in patch.items():
        view[key] = merge(view.get(key) or {}, value) if isinstance(value, dict) else value
    return {key: value for key, value in view.items() if value is not None}


def main(invite: str) -> None:
    site, _, code = invite.rpartition("/t/")
    guest = Request(
        f"{site}/api/guests", b'{"name": "Example"}', {"Content-Type": "application/json"}
    )
    with urlopen(guest) as response:
        headers = {"Authorization": f"Bearer {json.load(response)['token']}"}

    url = f"{site.replace('http', 'ws', 1)}/ws/tables/{code}"
    with connect(url, additional_headers=headers) as socket:
        view = json.loads(socket.recv())["view"]
        socket.send(json.dumps({"type": "sit", "seat": view["seats"].index(None)}))
        played = None  # The step that was last answered.
        while played is None or view["status"] != "finished":
            message = json.loads(socket.recv())
            if message["type"] == "error" and message["code"] != "stale":
                sys.exit(message["message"])
            view = message.get("view") or merge(view, message.get("patch", {}))
            if view["legal"] and view["step"] != played:
                played = view["step"]
                socket.send(json.dumps({"type": "move", "step": played, "move": choose(view)}))
    print("The final score is", view["score"])


if __name__ == "__main__":
    main(sys.argv[1])
