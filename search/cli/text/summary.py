"""A summary as text: the likeliest subject in full, and a line for each other."""

from collections.abc import Sequence

from search.cli.text.style import paint, say
from search.present.summary import brief_sentence, view_subject
from search.present.wording import commit_marks, short_hash, short_title
from search.query.dates import iso_day
from search.summary.subject import Subject

_TITLE_WIDTH = 90


def print_summary(subjects: Sequence[Subject], notes: Sequence[str], *, is_alone: bool = False) -> None:
    for subject in subjects[:1]:
        view = view_subject(subject)
        say(paint(view.sentence, subject.state, bold=True))
        for label, commit in view.milestones:
            name = short_hash(commit.hash) + commit_marks(commit)
            facts = f"{iso_day(commit.date)}  {name}  {short_title(commit.subject, _TITLE_WIDTH)}"
            release = (
                f"  in {commit.release}" if commit.release and commit.release not in view.sentence else ""
            )
            say("  ", paint(f"{label:<9}", label), paint(facts), paint(release, dim=True))
        for detail in view.details:
            say("  ", paint(detail))
    for subject in subjects[1:]:
        ended = f" ({short_hash(subject.ended.hash)})" if subject.ended else ""
        place = "" if subject.path == subject.name else f"  {subject.path}"
        say("Also: ", paint(brief_sentence(subject) + ended), paint(place, dim=True))
    for note in notes:
        say(paint(note))
    if (subjects or notes) and not is_alone:
        say()
