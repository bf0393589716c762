"""RFC 7386 merge patches."""

from collections.abc import Mapping
from typing import Any


def diff(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    """The patch that turns one view into another. An absent field and None mean the same."""
    patch = {}
    for key, value in new.items():
        before = old.get(key)
        if before != value:
            patch[key] = diff(before, value) if type(before) is dict is type(value) else value
    if not old.keys() <= new.keys():
        patch |= dict.fromkeys(key for key in old if key not in new)
    return patch
