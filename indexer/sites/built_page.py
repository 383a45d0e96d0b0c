"""Compares a built page of any generator as its reader sees it, and makes a diff of its paragraphs."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from indexer.diff.similarity import shared_start
from indexer.model import CLIP, FileChange, Mark, Status
from indexer.sites.markup import BUILD_HASH
from indexer.sites.reading import Paragraph, ends_in_code, read_paragraphs

_LABEL = (
    r"last[ -](?:publish|updat|modifi|edit|chang|buil|revis|generat)\w*|generated|built|build date|, created"
)
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)(?:[a-z]{0,3}day)?,? )?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_TIME = r"(?:(?:T|,? (?:at )?)\d\d?:\d\d[\d:.]*+(?: ?[ap]m)?(?:Z| ?[-+]\d\d:?\d\d| (?-i:[A-Z]{2,3}[TC]))?)?"
_DATES = (
    r"20\d\d[-/.]\d\d?[-/.]\d\d?",
    r"\d\d?[-/.]\d\d?[-/.]20\d\d",
    rf"{_DAY}[ -]{_MONTH},?[ -]20\d\d",
    rf"{_MONTH} {_DAY}{_TIME},? 20\d\d",
)
# Only after a label: any other date may be an author's.
_LABELLED_DATE = re.compile(
    rf"((?:{_LABEL})(?: on| at)? ?:? ?){_WEEKDAY}(?:{'|'.join(_DATES)}){_TIME}", re.IGNORECASE
)
_REDIRECT = re.compile(r"""content=["']\d++; ?url=['"]?([^\s"'>]++)""", re.IGNORECASE)
_CONTEXT_PARAGRAPHS = 1
_SYNOPSIS_CHARACTERS = 200
_SENTENCE_WORDS = 6
_MOST_COMPARED = 200
_MOST_ALIGNED = 2000
_REMEMBERED, _LONGEST_REMEMBERED = 2000, 4000


class ReadLine(NamedTuple):
    """A line of the diff of paragraphs."""

    side: str
    text: str
    key: str
    """What it is compared by."""
    mark: str
    is_listing: bool = False


class _Stretch(NamedTuple):
    paragraphs: list[Paragraph]
    ends_in_code: bool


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
    for ours, theirs, place in _differing(old_keys, new_keys):
        removed = [_as_line("-", old[at], old_keys[at]) for at in ours]
        added = [_as_line("+", new[at], new_keys[at]) for at in theirs]
        if _words(removed) != _words(added):  # otherwise only a paragraph's end has moved
            above = new[max(place - _CONTEXT_PARAGRAPHS, 0) : place]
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
    is_start = is_in_code = False
    own = (line for line in lines if line[:1] in (side, " ", "@", ""))
    for kind, group in groupby(own, key=lambda line: "@" if line[:1] == "@" else line[-1:] == CLIP):
        stretch = list(group)
        if kind == "@":
            is_start = bool(re.match(r"@@ -[01][, ]", stretch[-1]))
            is_in_code = False
            continue
        if kind:
            yield from (_clipped_paragraph("" if is_in_code else line[1:-1]) for line in stretch)
        else:
            markup = "\n".join([line[1:] for line in stretch])
            read = _read_short_stretch if len(markup) < _LONGEST_REMEMBERED else _read_stretch
            paragraphs, is_in_code = read(markup, is_start)
            yield from paragraphs
        is_start = False


def _read_stretch(markup: str, is_start: bool) -> _Stretch:
    return _Stretch(read_paragraphs(markup, is_start=is_start), ends_in_code(markup))


# The pages of a site share their menus, and a deploy removes the lines that the last one added.
_read_short_stretch = lru_cache(_REMEMBERED)(_read_stretch)


@lru_cache(_REMEMBERED)
def _clipped_paragraph(visible: str) -> Paragraph:
    whole_tags = re.sub(r"<[^<>]*$|&#?\w*$", "", visible)
    parts = read_paragraphs(whole_tags, is_start=False)
    text = " ".join(part.text for part in parts if part.text)
    return Paragraph(text + CLIP, (), all(part.is_in_frame for part in parts))


def _key(paragraph: Paragraph) -> str:
    has_year = "20" in paragraph.text
    text = _LABELLED_DATE.sub(r"\1", paragraph.text) if has_year else paragraph.text
    return f"{text}\t{' '.join(paragraph.targets)}" if paragraph.targets else text


def _without_stamps(old: list[str], new: list[str], revision: str) -> tuple[list[str], list[str]]:
    """Hashes are masked where this build is named, and where the last one was in the same words."""
    stamps = {BUILD_HASH.sub("", key) for key in new if revision and revision in key.partition("\t")[0]}
    if not stamps:
        return old, new
    old, new = (
        [bare if (bare := BUILD_HASH.sub("", key)) in stamps else key for key in keys] for keys in (old, new)
    )
    return old, new


def _differing(old: list[str], new: list[str]) -> Iterator[tuple[Sequence[int], Sequence[int], int]]:
    """The places on each side, and where in the new one they stand."""
    start = shared_start(old, new)
    end = shared_start(old[start:][::-1], new[start:][::-1])
    ours, theirs = range(start, len(old) - end), range(start, len(new) - end)
    if min(len(ours), len(theirs)) > _MOST_ALIGNED:  # aligning can take cubic time
        in_old, in_new = set(old), set(new)
        removed, added = (
            [at for at in ours if old[at] not in in_new],
            [at for at in theirs if new[at] not in in_old],
        )
        yield (removed, added, start) if removed or added else (ours, theirs, start)
        return
    alignment = SequenceMatcher(None, old[start : ours.stop], new[start : theirs.stop])
    for tag, old_start, old_end, new_start, new_end in alignment.get_opcodes():
        if tag != "equal":
            yield ours[old_start:old_end], theirs[new_start:new_end], start + new_start


def _as_line(side: str, paragraph: Paragraph, key: str) -> ReadLine:
    return ReadLine(
        side, paragraph.text, key, Mark.REPEATED if paragraph.is_in_frame else Mark.REAL, paragraph.is_listing
    )


def _words(lines: list[ReadLine]) -> tuple[list[str], list[str]]:
    """With the link targets. In a listing, each line's start and indent count as a word."""
    words, targets = [], []
    for line in lines:
        text, _, links = line.key.partition("\t")
        indent = len(text) - len(text.lstrip())
        words += [f"\n{indent}"] * (line.is_listing or indent > 0) + text.split()
        targets += links.split()
    return words, targets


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
