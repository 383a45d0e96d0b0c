"""Finds commits by their messages: by any text in them, or by a pull request or a ticket."""

import re
from collections.abc import Iterator, Sequence

from indexer.index.interface import AnyOf, Field, Index, Selection, reference_term
from indexer.index.words import find_plain_terms, fold
from indexer.model import Commit
from indexer.references import PULL_REQUEST_URL, TICKET, Relation, find_references
from search.present.safe_text import encodable
from search.query.matcher import words_like
from search.query.repositories import Repositories

_REFERENCE = (
    rf"(?:(?:[\w.-]+/(?P<named>[\w.-]+)|(?i:pr) ?)?#|{PULL_REQUEST_URL})(?P<number>\d{{1,9}})(?:[/?#]\S*)?"
    rf"|(?:https?://\S+/)?(?P<ticket>(?i:{TICKET}))"
)


def holds_text(message: str, text: str) -> bool:
    """In any letter case, and wherever the lines break."""
    return " ".join(fold(text).split()) in " ".join(fold(message).split())


def terms_in_messages(index: Index, texts: Sequence[str]) -> list[AnyOf]:
    """A group that a message with any of the texts must meet. None, if one of them has no word to go by."""
    group: list[tuple[Field, str]] = []
    for text in texts:
        words = [term.decode() for term in find_plain_terms(encodable(text)) if b"." not in term]
        longest = max((word for word in words if not word.isdigit()), key=len, default="")
        alike = words_like(index, [Field.MESSAGE], ["", longest, ""])
        if alike is None:
            return []
        group += alike
    return [group] if texts else []


def commits_titled(index: Index, searched: Selection, text: str) -> Iterator[Commit]:
    candidates = index.candidates(searched.narrowed(terms_in_messages(index, [text])))
    return (commit for commit in candidates if holds_text(commit.subject, text))


class Reference:
    """`#12`, a pull request's URL or `ORC-123`: its own commits, or else those that mention it."""

    def __init__(self, index: Index, repositories: Repositories, found: re.Match[str]) -> None:
        self.target = f"#{found['number']}" if found["number"] else found["ticket"].upper()
        repo = found["named"] or found["repo"]
        in_repo = repositories.terms(repo) if repo else []
        self.groups: list[AnyOf] = []
        self.notes: list[str] = []
        self._relation = Relation.MERGES
        for relation in (Relation.MERGES, Relation.MENTIONS):
            groups = [[(Field.REFERENCE, reference_term(relation, self.target))], *filter(None, [in_repo])]
            if index.totals(Selection(groups)).commits:
                self.groups, self._relation = groups, relation
                if relation == Relation.MENTIONS:
                    self.notes.append(f"No commit of {self.target} itself is held. These mention it.")
                if repo and not in_repo:
                    self.notes.append(
                        f"No repository {repo!r} is held. "
                        f"This is {self.target} of one that is, and may be unrelated."
                    )
                break

    def names(self, commit: Commit) -> bool:
        return (self._relation, self.target) in find_references(commit.message)


def find_reference(index: Index, repositories: Repositories, text: str) -> Reference | None:
    may_be_one = text[-1].isdigit() or "://" in text
    found = re.fullmatch(_REFERENCE, text) if may_be_one else None
    return Reference(index, repositories, found) if found else None
