"""Print the JSON schema of the socket's messages, from which the browser's types are made."""

import json

from pydantic import BaseModel

from app.tables.commands import Command
from app.tables.messages import Listing, Message


class Protocol(BaseModel):
    command: Command
    message: Message
    listing: Listing


def for_typescript(node: object) -> object:
    """Respell tuples the older way, and drop the titles that would each become a type."""
    if isinstance(node, list):
        return [for_typescript(item) for item in node]
    if not isinstance(node, dict):
        return node
    return {
        "items" if key == "prefixItems" else key: for_typescript(value)
        for key, value in node.items()
        if key != "title"
    }


if __name__ == "__main__":
    print(json.dumps(for_typescript(Protocol.model_json_schema())))
