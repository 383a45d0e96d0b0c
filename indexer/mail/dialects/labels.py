"""The lines with which mailers open a commit's mail. To read another mailer, add its words to a table."""

import re
from typing import NamedTuple

_HASH = r"(?P<hash>[0-9a-f]{40}|[0-9a-f]{64})\b"
_LINK = r"(?P<link>https?://\S++)"

# Each label, in any case, with what its value must be. A group's name says which field the value is.
_LABELS = {
    r"(?:git )?commit(?:[- ]?(?:id|hash))?|(?:new )?revision|rev|sha1?|hash|changeset": (
        rf"(?:{_HASH}.*|{_LINK})"
    ),
    r"url|link|web|gitweb|webrev|diff|details|browse|view": _LINK,
    r"branch(?:es)?|ref(?:name)?": r"(?:\S*?(?:refs/heads|/tree)/)?(?P<branch>[^\s,]++)(?:,? \S++)*?",
    r"repo(?:sitory)?|module|project": r"(?P<repo>\S++)",
    r"author": r"(?P<author>.+)",
    r"author ?date|authored": r"(?P<authored>.+)",
    r"date": r"(?P<date>.*\d.*)",
    r"parents?|merge": r"(?P<parents>[0-9a-f ]{7,})",
    r"commit(?:ter|ted)?(?: ?date| by)?|push(?:er|ed by)|tree": r".+",
}
_SENTENCES = (
    rf"commit {_HASH}(?! upstream).*",
    _LINK,
    # KDE
    rf"Git commit {_HASH} by (?:.+, on behalf of )?(?P<author>.+?)\.?",
    r"Committed on .*",
    r"Pushed by .+ into (?:branch '(?P<branch>.+)'|.+)\.",
    # FreeBSD
    r"The branch (?P<branch>\S++) has been updated by .*",
    # FFmpeg and VideoLAN
    rf"(?P<repo>\S++) \| branch: (?P<branch>\S++) \| (?P<author>[^|]++)\|[^|]++\| \[{_HASH}\].*",
)
_LINES = [re.compile(rf"(?i:{label}) *+:\s*+{value}") for label, value in _LABELS.items()]
_LINES += map(re.compile, _SENTENCES)
_MESSAGE_LABEL = re.compile(r"(?:log|summary|(?:log |commit )?message|description) *+: *+", re.IGNORECASE)
_OTHER_LABEL = re.compile(r"[\w -]{1,24}+:(?: .*)?")
_PREAMBLE = re.compile(r"(?!>).*\b(?:pushed|committed|updated|automat\w+)\b.*", re.IGNORECASE)
_BRANCH_IN_PREAMBLE = re.compile(r"\bbranch,? ['\"]?(?!has|was|of|in)(?P<branch>[\w./-]*\w)")
_HASH_IN_LINK = re.compile(rf"(?<![0-9a-f]){_HASH}(?!\.\.)")
# PostgreSQL puts its labels below the message, each underlined.
_UNDERLINED = re.compile(r"\n(Branch(?:es)?|Details)[ \r]*+\n-{6,8}[ \r]*+\n((?:\S.*+\n?)*+)")
_TITLE_CHARACTERS = 30
_MOST_LINES = 40
_LONGEST_LINE = 600


class Head(NamedTuple):
    fields: dict[str, str]
    rest: str
    """The message and all that follows it."""
    is_below_message: bool = False


def read_head(text: str, subject: str) -> Head:
    return _read_underlined(text) or _read_from_top(text, subject)


def _read_from_top(text: str, subject: str) -> Head:
    fields: dict[str, str] = {}
    lines = text.lstrip().split("\n", _MOST_LINES)
    is_after_gap = False
    for number, written in enumerate(lines):
        line = written.strip()
        is_title = written.startswith("    ") or (
            len(line) > len("log: ") and line[:_TITLE_CHARACTERS] in subject
        )
        if "hash" in fields and is_after_gap and line and is_title:
            return Head(fields, "\n".join(lines[number:]))
        if label := _MESSAGE_LABEL.match(line):
            return Head(fields, "\n".join([line[label.end() :], *lines[number + 1 :]]))
        found = None if len(line) > _LONGEST_LINE else _read_line(line, fields, is_after_gap)
        if found is None:
            return Head(fields, "\n".join(lines[number:]))
        fields = found | fields
        is_after_gap = not line
    return Head(fields, "")


def _read_line(line: str, known: dict[str, str], is_after_gap: bool) -> dict[str, str] | None:
    """None for the first line of the message."""
    if not line:
        return {}
    for pattern in _LINES:
        if found := pattern.fullmatch(line):
            fields = {name: value.strip() for name, value in found.groupdict().items() if value}
            if in_link := _HASH_IN_LINK.search(fields.get("link", "")):
                fields["hash"] = in_link["hash"]
            # A title can look like a label, but then tells nothing new.
            is_news = not fields.keys() <= known.keys() or fields.get("hash", "") == known.get("hash")
            return fields if is_news or not is_after_gap or "hash" not in known else None
    if known and not is_after_gap and _OTHER_LABEL.fullmatch(line):
        return {}
    if "hash" not in known and _PREAMBLE.fullmatch(line):
        branch = _BRANCH_IN_PREAMBLE.search(line)
        return branch.groupdict() if branch else {}
    return None


def _read_underlined(text: str) -> Head | None:
    sections = list(_UNDERLINED.finditer(text.partition("\ndiff --")[0]))[-2:]
    if len(sections) < 2:
        return None
    labelled = "".join(f"{found[1]}: {found[2].strip()}\n" for found in sections)
    rest = text[: sections[0].start()] + re.sub(
        r"Modified Files\s++-{14}", "", text[sections[1].end() :], count=1
    )
    return Head(_read_from_top(labelled, "").fields, rest, is_below_message=True)
