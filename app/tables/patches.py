"""RFC 7386 merge patches."""

from collections.abc import Mapping
from typing import Any


def diff(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    """The patch that turns one view into another. An absent field and None mean the same."""
    patch = {key: value for key, value in new.items() if old.get(key) != value}
    for key, value in patch.items():
        if type(value) is dict and type(old.get(key)) is dict:
            patch[key] = diff(old[key], value)
    for key in old:
        if key not in new:
            patch[key] = None
    return patch
