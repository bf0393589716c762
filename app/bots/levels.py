"""How well a bot plays."""

from typing import Literal, TypeAlias

Level: TypeAlias = Literal["casual", "club", "expert"]
