"""The table in which git-multimail and post-receive-email tell a push: rows of verb, hash and title."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from indexer.model import BRANCHES, TAGS, Push

_ROW = re.compile(
    r"^ *+(at|to|tagging|from|was|new|add|via|omit|discard)s? ++([0-9a-f]{4,64}+)(?:[ \r](.*))?$",
    re.MULTILINE,
)


class PushRow(NamedTuple):
    verb: str
    hash: str
    title: str


def find_rows(table: str) -> list[PushRow]:
    return [PushRow(verb, digits, " ".join(title.split())) for verb, digits, title in _ROW.findall(table)]


def ref_name(kind: str, name: str) -> str:
    """`kind` is the mail's word for it. Empty for notes and other refs that hold no history."""
    if kind.endswith("tag"):
        return TAGS + name
    return BRANCHES + name if kind == "branch" else ""


def with_rows(push: Push, rows: Sequence[PushRow]) -> Push:
    """The commits that it gained must come parents first."""

    def hashes(*verbs: str) -> tuple[str, ...]:
        return tuple(row.hash for row in rows if row.verb in verbs)

    added, dropped = hashes("new", "add", "via"), hashes("omit", "discard")
    # An annotated tag has a hash of its own, and `tagging` then gives its commit.
    tips = (*hashes("tagging"), *added[-1:], *hashes("at", "to"), push.new)
    old_tips = (*dropped[:1], *reversed(hashes("from", "was")), push.old)
    deletes = push.deletes or bool(hashes("was"))
    return push._replace(
        old=old_tips[0],
        new="" if deletes else tips[0],
        added=added,
        dropped=dropped,
        creates=bool(hashes("at")),
        deletes=deletes,
    )
