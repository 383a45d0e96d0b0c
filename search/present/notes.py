"""Release notes in words, for a terminal and for Markdown."""

from typing import NamedTuple

from indexer.code.languages import language_of
from search.notes.audience import Audience
from search.notes.entry import Entry
from search.notes.period import Notes
from search.notes.signature import CALLABLES
from search.present.wording import counted, some_of
from search.verdicts.rule import Verdict

_MOST_EDITED_NAMED = 20


class Phrase(NamedTuple):
    text: str
    is_code: bool = False


class EntryView(NamedTuple):
    phrases: list[Phrase]
    """One sentence, to be joined as it stands."""
    signatures: list[tuple[str, str]]
    """Each with `-` or `+`."""


def view_entry(entry: Entry, *, whole: bool) -> EntryView:
    """`whole` names every member."""
    is_edit = entry.verdict == Verdict.CHANGED
    if is_edit and entry.is_repeated:
        phrases = [
            Phrase(f"in {counted(len(entry.members), 'declaration')}, {entry.change}, as in "),
            Phrase(entry.name, True),
        ]
    else:
        kind = (
            f"{len(entry.members):,} {_plural(entry.kind)} of the form "
            if entry.is_repeated
            else f"{entry.kind} "
        )
        phrases = [
            Phrase(kind),
            Phrase(entry.name, True),
            Phrase(f"{':' * is_edit} {entry.change}"),
        ]
    if entry.name == "*":
        phrases = [Phrase(f"{len(entry.members):,} {_plural(entry.kind)} {entry.change}")]
    if entry.new_name:
        phrases += [Phrase(" "), Phrase(entry.new_name, True)]
    if not entry.is_repeated and _needs_path(entry):
        phrases += [Phrase(", in "), Phrase(entry.path, True)]
    if entry.remark:
        phrases.append(Phrase(f", {entry.remark}"))
    if entry.members and (whole or not is_edit or len(entry.members) <= _MOST_EDITED_NAMED):
        start = "; all: " if is_edit else ": " if entry.is_repeated else ", with "
        phrases += [Phrase(start), Phrase(_members(entry, whole))]
    if entry.before and entry.after:
        return EntryView(phrases, [("-", entry.before), ("+", entry.after)])
    if (entry.before or entry.after) and entry.kind in CALLABLES:
        phrases += [Phrase(": "), Phrase(entry.before or entry.after, True)]
    return EntryView(phrases, [])


def _plural(kind: str) -> str:
    return {"class": "classes", "property": "properties"}.get(kind, f"{kind}s")


def _needs_path(entry: Entry) -> bool:
    """Its name does not say where it is."""
    language = language_of(entry.path)
    return not language.module and entry.name != entry.path and "::" not in entry.name


def _members(entry: Entry, whole: bool) -> str:
    start, _, end = entry.name.partition("*")
    names = [
        name.removeprefix(start).removesuffix(end) if "*" in entry.name else name for name in entry.members
    ]
    return ", ".join(names) if whole else some_of(names)


def describe_unlisted(notes: Notes) -> str:
    counts = [
        counted(notes.other_files[audience], f"{audience} file")
        for audience in Audience
        if notes.other_files[audience]
    ]
    if notes.private_names:
        counts.append(counted(notes.private_names, "private name"))
    return f"Changed, but not public: {', '.join(counts)}" if counts else ""


def describe_missing(notes: Notes) -> str:
    files = counted(notes.files_without_diff, "file has a change", "files have changes")
    return (
        f"Of the public interface, {files} that the mail does not show." if notes.files_without_diff else ""
    )
