"""Tells the tags of final versions from others, and orders them."""

import re
from collections.abc import Sequence

# v1.2.0, rel/widgets-1.2.0, WIDGETS_1_2_0, 1.2.0.Final, v1.2.0.post1 or v12
_FINAL = (
    r"(?P<start>.*?)(?P<numbers>\d{1,9}(?:[._]\d{1,9})+|(?<![^/-]v)(?<=v)\d{1,9})"
    r"(?:[-._]?(?:final|ga|release|stable|lts|incubating))?(?:[-._]?(?:post|p)(?P<fix>\d{1,9}))?"
)
_LONGEST_TAG = 200
_NOT_FINAL = (
    r"(?<![a-z])(?:rc|dev|alpha|beta|pre|preview|candidate|milestone|snapshot|nightly|canary|test|tmp|temp"
    r"|backup|before|after|branch|start|base)(?![a-z])|\d[._]\d"
)


def final_version(tag: str) -> tuple[int, ...] | None:
    """The numbers by which releases are ordered. None for any other tag."""
    found = re.fullmatch(_FINAL, tag.lower()) if len(tag) <= _LONGEST_TAG else None
    if not found or re.search(_NOT_FINAL, found["start"]):
        return None
    numbers = [int(number) for number in re.split(r"[._]", found["numbers"])]
    padded = numbers + [0] * (4 - len(numbers))
    return (*padded, int(found["fix"])) if found["fix"] else tuple(padded)


def tags_called(typed: str, tags: Sequence[str]) -> list[str]:
    """That tag, or else the releases of that version: `1.2.0` for `v1.2.0` or `rel/widgets-1.2.0`."""
    if typed in tags:
        return [typed]
    version = final_version(typed) if re.fullmatch(r"[vV]?[\d.]+", typed) else None
    return [tag for tag in tags if version and final_version(tag) == version]


def newest_first(tags: Sequence[str]) -> list[str]:
    return sorted(tags, key=lambda tag: (final_version(tag) or (), tag), reverse=True)
