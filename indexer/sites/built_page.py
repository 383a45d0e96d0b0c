"""Compares a built page of any generator as its reader sees it, and makes a diff of its paragraphs."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from indexer.diff.similarity import shared_start
from indexer.model import CLIP, FileChange, Mark, Status
from indexer.sites.reading import Paragraph, read_paragraphs

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)[a-z]*+\b"
_DATE_LABEL = (
    r"last[ -](?:publish|updat|modifi|edit|chang|buil|revis|generat)\w*|generated|built|build date|, created"
)
_DATE_START = rf"\d{{1,4}}[-/.]\d\d?[-/.]\d|(?:\d\d?\w* )?{_MONTH}"
_DATE_PART = rf"\d++(?:st|nd|rd|th|[tz])?|{_MONTH}|[-+/.,: ]|(?:at|[ap]m|utc|gmt|[ecmp]e?[sd]?t)\b"
# Only after a label: any other date may be an author's.
_LABELLED_DATE = re.compile(
    rf"((?:{_DATE_LABEL})(?: on| at)? ?:? ?)(?={_DATE_START})(?:{_DATE_PART})++", re.IGNORECASE
)
_HASH = re.compile(r"\b(?=\d*+[a-f])[0-9a-f]{7,40}\b")
_REDIRECT = re.compile(r"""content=["']\d++; ?url=['"]?([^\s"'>]++)""", re.IGNORECASE)
_CONTEXT_PARAGRAPHS = 1
_SYNOPSIS_CHARACTERS = 200
_SENTENCE_WORDS = 6
_MOST_COMPARED = 200


class ReadLine(NamedTuple):
    """A line of the diff of paragraphs."""

    side: str
    text: str
    key: str
    """What it is compared by."""
    mark: str


def compare_built_page(file: FileChange, revision: str) -> list[ReadLine]:
    """Empty if it reads the same. `revision` is the one that the site was built from."""
    lines = (
        _without_cut_run(file.hunks.split("\n"))
        if file.status == Status.MODIFIED and not file.complete
        else file.hunks.split("\n")
    )
    old, new = (list(_read_side(lines, side)) for side in "-+")
    old_keys, new_keys = _without_stamps(list(map(_key, old)), list(map(_key, new)), revision[:7])
    result: list[ReadLine] = []
    for ours, theirs in _differing(old_keys, new_keys):
        removed = [_as_line("-", old[at], old_keys[at]) for at in ours]
        added = [_as_line("+", new[at], new_keys[at]) for at in theirs]
        if _words(removed) != _words(added):  # otherwise only a paragraph's end has moved
            above = new[max(theirs.start - _CONTEXT_PARAGRAPHS, 0) : theirs.start]
            context = [ReadLine(" ", one.text.removesuffix(CLIP), "", Mark.CONTEXT) for one in above]
            result += [
                ReadLine("@", "", "", Mark.CONTEXT),
                *context,
                *_with_doubts(removed, added),
                *_with_doubts(added, removed),
            ]
    is_clipped = CLIP in file.hunks and any(line[-1:] == CLIP and line[0] in "+-" for line in lines)
    if is_clipped and not any(line.mark == Mark.CLIPPED for line in result):
        result += [
            ReadLine("@", "", "", Mark.CONTEXT),
            ReadLine("+" if file.plus else "-", CLIP, "", Mark.CLIPPED),
        ]
    return result


def as_written(line: ReadLine) -> str:
    """With its link targets, which the key has after its words."""
    targets = line.key.partition("\t")[2].removesuffix(CLIP)
    words = line.text.removesuffix(CLIP) + (f" (links: {targets})" if targets else "")
    return line.side + (words.strip() if line.side != "@" else "@") + CLIP * line.text.endswith(CLIP)


def find_synopsis(file: FileChange) -> str:
    """The title and first words of a page that came or went."""
    side = "-" if file.status == Status.REMOVED else "+"
    markup = "\n".join(line[1:] for line in file.hunks.split("\n") if line[:1] in (side, " "))
    titled = re.search(r"<title\b[^>]*>[^<\0]*", markup, re.IGNORECASE)
    title = "".join(one.text for one in read_paragraphs(titled[0], is_start=True)) if titled else ""
    main = re.search(r"<(?:main|article|h1)\b", markup, re.IGNORECASE)
    body = ["@@ -1 +1 @@", *(f"+{line}" for line in markup[main.start() if main else 0 :].split("\n"))]
    texts = [one.text.strip(f" {CLIP}") for one in _read_side(body, "+") if not one.is_in_frame]
    sentences = [text for text in texts if len(text.split()) >= _SENTENCE_WORDS and text != title] or texts
    first = next((text for text in sentences if text and text not in title), "")
    if redirect := _REDIRECT.search(markup):
        first = f"redirects to {redirect[1]}"
    text = ": ".join(filter(None, (title, first)))
    return text if len(text) <= _SYNOPSIS_CHARACTERS else text[:_SYNOPSIS_CHARACTERS].rpartition(" ")[0] + "…"


def _without_cut_run(lines: list[str]) -> list[str]:
    """The mail ends here, so the lines that replaced the last ones may be missing."""
    end = len(lines)
    while end and lines[end - 1][:1] in ("+", "-"):
        end -= 1
    return lines[:end]


def _read_side(lines: Sequence[str], side: str) -> Iterator[Paragraph]:
    """Each hunk is a stretch of its own, and so is each clipped line, which makes one paragraph."""
    is_start = False
    own = (line for line in lines if line[:1] in (side, " ", "@", ""))
    for kind, group in groupby(own, key=lambda line: "@" if line[:1] == "@" else line[-1:] == CLIP):
        stretch = list(group)
        if kind == "@":
            is_start = bool(re.match(r"@@ -[01][, ]", stretch[-1]))
            continue
        if kind:
            yield from (_clipped_paragraph(line[1:-1]) for line in stretch)
        else:
            yield from read_paragraphs("\n".join([line[1:] for line in stretch]), is_start=is_start)
        is_start = False


def _clipped_paragraph(visible: str) -> Paragraph:
    whole_tags = re.sub(r"<[^<>]*$|&#?\w*$", "", visible)
    parts = read_paragraphs(whole_tags, is_start=False)
    text = " ".join(part.text for part in parts if part.text)
    return Paragraph(text + CLIP, (), all(part.is_in_frame for part in parts))


def _key(paragraph: Paragraph) -> str:
    text = _LABELLED_DATE.sub(r"\1", paragraph.text)
    return f"{text}\t{' '.join(paragraph.targets)}" if paragraph.targets else text


def _without_stamps(old: list[str], new: list[str], revision: str) -> tuple[list[str], list[str]]:
    """Hashes are masked where this build is named, and where the last one was in the same words."""
    stamps = {_HASH.sub("", key) for key in new if revision and revision in key.partition("\t")[0]}
    if not stamps:
        return old, new
    old, new = (
        [bare if (bare := _HASH.sub("", key)) in stamps else key for key in keys] for keys in (old, new)
    )
    return old, new


def _differing(old: list[str], new: list[str]) -> Iterator[tuple[range, range]]:
    start = shared_start(old, new)
    end = shared_start(old[start:][::-1], new[start:][::-1])
    alignment = SequenceMatcher(None, old[start : len(old) - end], new[start : len(new) - end])
    for tag, old_start, old_end, new_start, new_end in alignment.get_opcodes():
        if tag != "equal":
            yield range(start + old_start, start + old_end), range(start + new_start, start + new_end)


def _as_line(side: str, paragraph: Paragraph, key: str) -> ReadLine:
    return ReadLine(side, paragraph.text, key, Mark.REPEATED if paragraph.is_in_frame else Mark.REAL)


def _words(lines: list[ReadLine]) -> tuple[list[str], list[str], list[int]]:
    """With the link targets, and the indents in listings."""
    texts = [line.key.partition("\t") for line in lines]
    indents = [len(line.text) - len(line.text.lstrip()) for line in lines]
    words, targets = ([word for parts in texts for word in parts[at].split()] for at in (0, 2))
    return words, targets, list(filter(None, indents))


def _with_doubts(lines: list[ReadLine], opposite: list[ReadLine]) -> Iterator[ReadLine]:
    """A clip falls elsewhere in each line, so two that agree as far as both go show no change."""
    clipped = [line for line in opposite if line.text.endswith(CLIP)]
    for line in lines:
        own, is_clipped = line.key.removesuffix(CLIP), line.text.endswith(CLIP)
        others = (
            other.key.removesuffix(CLIP) for other in (opposite if is_clipped else clipped)[:_MOST_COMPARED]
        )
        is_unsure = (is_clipped and not own) or any(
            own.startswith(other) or other.startswith(own) for other in others
        )
        yield line._replace(mark=Mark.CLIPPED) if is_unsure else line
