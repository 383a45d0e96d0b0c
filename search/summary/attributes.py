"""A Python class's member that lost its declaration, but lives on as an attribute set on `self`."""

from indexer.code.declarations import Kind
from indexer.code.languages import language_of
from indexer.model import Status
from search.summary.file_history import file_history, last_stay
from search.summary.main_line import MainLine
from search.summary.subject import State, Subject
lazy from indexer.code.python_names import sets_on_self


def with_life_as_attribute(main_line: MainLine, subject: Subject) -> Subject:
    ended = subject.ended
    definition = next((one for one in subject.definitions if ended and one.end is ended), None)
    if subject.state != State.REMOVED or not (ended and definition and definition.last_edit):
        return subject
    found, file = definition.declaration, definition.last_edit.file
    if not language_of(file.path).is_python or not found.scope or file.status == Status.REMOVED:
        return subject
    # Without a setter, nothing could assign to a property before, so the diff that replaces it shows that.
    signs = (f"self.{found.name}", f"@{found.name}.setter")
    if found.kind == Kind.METHOD and not any(sign in file.hunks for sign in signs):
        return subject
    owner = found.scope[-1]
    versions = file_history(main_line, definition.repo, file.path, None)
    since = [version for version in versions if version.commit.order >= ended.order]
    stay = last_stay(
        since, (found.name, owner), lambda text: sets_on_self(file.path, text, owner, found.name)
    )
    if not stay or stay.start:
        return subject
    remark = f"since {ended.hash[:10]}, only as an attribute set on self"
    subject = subject._replace(kind=Kind.FIELD, remark=remark, later=(), ended=stay.end)
    if stay.end:
        return subject
    if since[-1].file.path != file.path:  # renamed, and not followed further
        return subject._replace(state=State.UNKNOWN, ended=since[-1].commit)
    return subject._replace(state=State.PRESENT)
