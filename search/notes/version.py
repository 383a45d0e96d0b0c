"""Looks up one name in one version of a file. Only the top-level blocks that hold the name are read."""

import re
from functools import cached_property
from typing import NamedTuple

from search.notes.surface import Offer, read_surface
from search.summary.file_text import Text
from search.summary.names import Parts

ReadBlocks = dict[tuple[str, str], dict[Parts, Offer]]
"""By path and text. Most blocks are the same in the next version."""

# Only what surely starts a block. A label such as `public:` also stands at the margin, and so may a comment.
_KEYWORD = r"@|(?:async def|def|class|struct|template|fn|func|impl|pub|export) "
_COMMENT_ON_TOP_LEVEL = r"/\*[!*](?:[^*]++|\*(?!/))*+\*/\n(?!public|protected|private)[A-Za-z]"
_BEFORE_BLOCK = re.compile(rf"\n\n(?={_KEYWORD}|{_COMMENT_ON_TOP_LEVEL})")
_LONG_QUOTES = ('"""', "'''")


class _Block(NamedTuple):
    first_line: int
    text: str


class Version:
    def __init__(self, text: Text, read: ReadBlocks) -> None:
        self._text = text
        self._read = read

    def find(self, path: str, local: Parts) -> Offer | None:
        for block in reversed(self._blocks):
            if local[-1] in block.text and (offer := self._offers(path, block).get(local)):
                return offer
        return None

    def _offers(self, path: str, block: _Block) -> dict[Parts, Offer]:
        if (path, block.text) not in self._read:
            lines = self._text[block.first_line : block.first_line + block.text.count("\n") + 1]
            offers = read_surface(path, lines, is_for_users=False)
            self._read[path, block.text] = {offer.local: offer for offer in offers}
        return self._read[path, block.text]

    @cached_property
    def _blocks(self) -> list[_Block]:
        blocks: list[_Block] = []
        line, is_in_string = 0, False
        for part in _BEFORE_BLOCK.split("\n".join([line or "" for line in self._text])):
            if is_in_string:
                blocks[-1] = blocks[-1]._replace(text=f"{blocks[-1].text}\n\n{part}")
            else:
                blocks.append(_Block(line, part))
            is_in_string ^= any(part.count(quotes) % 2 for quotes in _LONG_QUOTES)
            line += part.count("\n") + 2
        return blocks
