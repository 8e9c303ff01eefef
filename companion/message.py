"""Something to tell the players, kept as a code and values so that it can be said in any language."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Message:
    code: str
    values: Mapping[str, str | int] = field(default_factory=dict, hash=False)
