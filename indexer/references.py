"""What a commit's message refers to: its pull request, tickets, and the commits that it reverts or picks.

A reference is a relation and a target, such as `reverts #12`. A target is `#12`, `ORC-123` or a hash.
"""

import re
from collections.abc import Iterator
from enum import StrEnum


class Relation(StrEnum):
    MERGES = "merges"
    """The commit is that pull request's, or has that ticket in its title."""
    MENTIONS = "mentions"
    REVERTS = "reverts"
    PICKS = "picks"


TICKET = r"[A-Z][A-Z0-9]{1,19}-\d{1,9}"
PULL_REQUEST_URL = (
    r"https?://[^\s/]++/(?:[^\s/]++/){0,9}?(?P<repo>[\w.-]++)/(?:-/)?(?:pull|pulls|merge_requests|issues)/"
)
_NUMBER = rf"(?:(?:[\w.-]++/[\w.-]++)?#|{PULL_REQUEST_URL}|gh-)(?P<number>\d{{1,9}})\b"
_FILLER = r"(?:(?:of|from|the|commits?|prs?|pull request|change)[: ]++)*+"
_TARGET = rf"{_FILLER}(?:{_NUMBER}|(?P<hash>[0-9a-f]{{7,64}})\b)"
# Only as a statement: "we may revert #12" reverts nothing. It starts a paragraph, an item, or a sentence.
_TITLE_START = r"\A(?:\[[^\]\n]*+\] ?|[\w()-]++: )*+"
_SENTENCE_START = rf"(?:{_TITLE_START}|\n\n\s*+|^ *+[-*(] ?|[.!]\s++|(?<=\")\n)(?:this (?:is a |\w++ )??)?"
_MORE_TARGETS = r"(?P<more>(?:,?\s++(?:and\s++)?(?:#\d{1,9}|[0-9a-f]{7,64})\b){0,20})"

_OWN_NUMBER = (
    # Add the gear (#12)
    r"\A.*\((?:#|gh-)(?P<number>\d{1,9})\)\.?$",
    r"\AMerge (?:pull request|pr) #(?P<number>\d{1,9})",
    # The trailers of merge scripts.
    r"^(?:this )?closes #(?P<number>\d{1,9})(?: from |$)",
    rf"^(?:pr-url|pull[- ]request(?: resolved)?): *+{_NUMBER}",
    r"^See merge request \S*!(?P<number>\d{1,9})",
)
# Each with words of which every match has one.
_ACTIONS = (
    (Relation.REVERTS, ["revert"], rf"{_SENTENCE_START}revert(?:s|ed|ing)?:?\s++{_TARGET}{_MORE_TARGETS}"),
    # Revert "Add the gear (#12)" (#13)
    (Relation.REVERTS, ["revert"], r'\A(?:\[[^\]\n]*+\] ?)*+Revert ".*\(#(?P<number>\d{1,9})\)"(?!")'),
    (
        Relation.PICKS,
        ["pick", "backport"],
        rf"{_SENTENCE_START}(?:cherry[- ]?pick|backport)(?:s|ed|ing)?:?\s++{_TARGET}",
    ),
    (
        Relation.PICKS,
        ["upstream"],
        r"^(?:commit (?=\w++ upstream)|\[ Upstream commit )(?P<hash>[0-9a-f]{40})",
    ),
)
_ANY_NUMBER = r"(?:#|/pull/|/issues/|/merge_requests/|\b[Gg][Hh]-)(\d{1,9})\b"
_FLAGS = re.IGNORECASE | re.MULTILINE


def find_references(message: str) -> set[tuple[Relation, str]]:
    title = message.partition("\n")[0]
    references = {(Relation.MENTIONS, target) for target in re.findall(rf"\b{TICKET}\b", message)}
    references |= {(Relation.MERGES, target) for target in re.findall(rf"\b{TICKET}\b", title)}
    references |= {(Relation.MENTIONS, f"#{number}") for number in re.findall(_ANY_NUMBER, message)}
    if own := own_pull_request(message):
        references.add((Relation.MERGES, own))
    return references | find_actions(message)


def find_actions(message: str) -> set[tuple[Relation, str]]:
    """What it reverts or picks."""
    lowered = message.lower()
    found = {
        (relation, target)
        for relation, cues, pattern in _ACTIONS
        if any(cue in lowered for cue in cues)
        for target in _targets(pattern, message)
    }
    own = own_pull_request(message) if found else ""
    return {(relation, target) for relation, target in found if target != own}


def own_pull_request(message: str) -> str:
    """As `#12`. Empty when the message names none."""
    return next((target for pattern in _OWN_NUMBER for target in _targets(pattern, message)), "")


def _targets(pattern: str, message: str) -> Iterator[str]:
    for found in re.finditer(pattern, message, _FLAGS):
        groups = found.groupdict()
        yield f"#{groups['number']}" if groups.get("number") else groups["hash"].lower()
        yield from re.findall(r"#\d+|[0-9a-f]{7,}", (groups.get("more") or "").lower())
