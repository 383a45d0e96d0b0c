"""A commit's release, reverts and cherry-picks in words."""

from indexer.model import Commit
from search.aftermath import Aftermath
from search.present.wording import commit_marks, short_hash, short_title
from search.query.dates import iso_day

NO_RELEASE = "no release is known to hold it yet"
DISCARDED = "discarded: no branch holds it any more"
_MOST_NAMED = 5


def brief_release(commit: Commit, aftermath: Aftermath) -> str:
    """To follow the commit's name. Where no release at all is held, saying so on each line helps nobody."""
    if commit.release:
        return f", in {commit.release}"
    return ", no release known yet" if aftermath.awaits_release else ""


def full_release(commit: Commit) -> str:
    if commit.release:
        return f"released in {commit.release}"
    return DISCARDED if commit.discarded else "" if commit.is_of_site else NO_RELEASE


def source_title(aftermath: Aftermath) -> str:
    return f"built from: {short_title(aftermath.source.subject)}" if aftermath.source else ""


def later_commits(aftermath: Aftermath) -> list[str]:
    kinds = (("reverted by", aftermath.reverted_by), ("cherry-picked as", aftermath.picked_as))
    return [f"{phrase} {_describe(commit)}" for phrase, commits in kinds for commit in commits[:_MOST_NAMED]]


def _describe(commit: Commit) -> str:
    branch = f" on {commit.branches[0]}" if commit.branches else ""
    release = f", in {commit.release}" if commit.release else ""
    name = short_hash(commit.hash) + commit_marks(commit)
    return f"{name}{branch}, {iso_day(commit.date)}{release}: {short_title(commit.subject, 80)}"
