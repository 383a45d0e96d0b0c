"""Reads an archive's JSON, which may have any shape."""

import json
from collections.abc import Callable
from typing import Any

from crawler.errors import WrongAnswer


def from_json[Parsed](content: bytes, read: Callable[[Any], Parsed]) -> Parsed:
    """`read` may take the shape for granted: whatever goes wrong in it is a WrongAnswer."""
    try:
        return read(json.loads(content))
    except ValueError, KeyError, TypeError, AttributeError, OverflowError, OSError, RecursionError:
        raise WrongAnswer("the answer is not what this kind of archive sends; check the URL") from None


def text_field(fields: dict[str, Any], name: str) -> str:
    # JSON can hold half a surrogate pair, which nothing downstream could encode.
    return str(fields.get(name) or "").encode(errors="replace").decode()
