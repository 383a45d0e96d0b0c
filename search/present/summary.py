"""A subject's state in words."""

from typing import NamedTuple

from indexer.code.declarations import Kind
from indexer.model import Commit
from search.present.wording import counted
from search.query.dates import iso_day
from search.summary.subject import Doubt, State, Subject

_MOST_DOUBTS_NAMED = 3


class Milestone(NamedTuple):
    label: str
    commit: Commit


class SummaryView(NamedTuple):
    sentence: str
    milestones: list[Milestone]
    details: list[str]


def view_subject(subject: Subject) -> SummaryView:
    milestones, details = [], []
    if subject.state == State.UNKNOWN:
        commits = {
            commit.order: commit for commit in (subject.ended, *(d.commit for d in subject.doubts)) if commit
        }
        milestones += [Milestone("perhaps", commit) for commit in commits.values()][:_MOST_DOUBTS_NAMED]
        milestones += [Milestone("gone by", subject.gone_by)] if subject.gone_by else []
    elif subject.ended:
        milestones.append(Milestone(subject.state, subject.ended))
    if subject.added:
        milestones.append(Milestone("added", subject.added))
    details += _describe_later(subject)
    if subject.doubts:
        details.append(_describe_doubts(subject))
    details += filter(None, (_describe_place(subject), subject.remark))
    decisive = subject.ended or subject.added
    if decisive and not (decisive.release or decisive.is_of_site):
        details.append("no release is known to hold this change yet")
    return SummaryView(state_sentence(subject), milestones, details)


def state_sentence(subject: Subject) -> str:
    name, new_name = subject.name, subject.later[-1].name if subject.later else ""
    if not subject.ended and subject.state == State.UNKNOWN:
        return f"No definition of {name} is held."
    if not subject.ended:
        since = f", since {_since(subject.added)}" if subject.added else ""
        return f"{name} is present{since}."
    when = _when(subject.ended)
    if subject.state == State.MOVED:
        return (
            f"{name} is {new_name} since {_since(subject.ended)}."
            if len(subject.later) == 1
            else f"{name} became {subject.later[0].name} {when}, and later {new_name}."
        )
    if subject.state == State.REMOVED:
        return f"{name} was removed {when}" + (f"; {new_name} took its place." if new_name else ".")
    if subject.doubts and not subject.doubts[0].points_to_removal:
        return f"{name} is probably present, but a diff of its file is missing."
    return (
        f"{name} probably became {new_name} {when}." if new_name else f"{name} was probably removed {when}."
    )


def _when(commit: Commit) -> str:
    return f"in {commit.release}" if commit.release else f"on {iso_day(commit.date)}"


def _since(commit: Commit) -> str:
    return commit.release or iso_day(commit.date)


def brief_sentence(subject: Subject) -> str:
    """It names only the next name, which may have gone too."""
    if subject.state == State.MOVED and subject.ended:
        return f"{subject.name} became {subject.later[0].name} {_when(subject.ended)}"
    return state_sentence(subject._replace(later=subject.later[:1])).removesuffix(".")


def _describe_later(subject: Subject) -> list[str]:
    """Only what the sentence leaves out: the names between, and the end of the last."""
    lines = []
    if between := subject.later[subject.state == State.MOVED : -1]:
        lines.append("in between, it was " + ", ".join(other.name for other in between))
    if subject.later and subject.later[-1].ended:
        lines.append(f"later, {state_sentence(subject.later[-1]._replace(later=())).removesuffix('.')}")
    return lines


def _describe_doubts(subject: Subject) -> str:
    first = subject.doubts[0]
    commits = len({doubt.commit.order for doubt in subject.doubts})
    others = (
        f", as {counted(commits - 1, 'other commit does', 'other commits do')} too" if commits > 1 else ""
    )
    return f'{_describe_gap(first)}{others}; "dsearch fill CLONE" settles it'


def _describe_gap(doubt: Doubt) -> str:
    file = doubt.file
    name = file.path.rpartition("/")[2]
    if file.hunks:
        return f"the mail shows only part of the change to {name}"
    if file.path == file.source_ending:
        return f"the commit moves or copies a file {file.path}, but its mail cuts the path short"
    did = {"-": "only removes", "+": "only adds"}.get(file.stated_signs, "changes")
    amount = counted(file.stated_lines, "line") if file.stated_lines is not None else "lines"
    return f"the commit {did} {amount} of {name}, but its mail lacks that diff"


def _describe_place(subject: Subject) -> str:
    if not subject.path or subject.path == subject.name:
        return f"a {subject.kind} of {subject.repo}" if subject.kind else ""
    if subject.kind == Kind.OBJECT:
        return f"documented in {subject.path}"
    article = "an" if subject.kind[0] in "aeiou" else "a"
    return f"{article} {subject.kind} in {subject.path}"
