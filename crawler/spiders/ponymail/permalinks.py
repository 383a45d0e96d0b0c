"""Finds the permalink of each mail in an mbox, which carries none."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from crawler.fetch.mbox import message_id, whole_mails
from crawler.spiders.ponymail.api import ListedMail


def by_message_id(listing: list[ListedMail]) -> dict[str, ListedMail]:
    """Only the mails that a Message-ID names beyond doubt."""
    uses = Counter(mail.message_id for mail in listing)
    return {mail.message_id: mail for mail in listing if mail.message_id and uses[mail.message_id] == 1}


def match_mbox(
    read: Callable[[], Iterable[bytes]], known: dict[str, ListedMail], *, is_whole: bool
) -> Iterator[tuple[bytes, ListedMail | None]]:
    """Each whole mail, with its entry in the listing unless there is none or two could claim it."""
    uses = Counter(map(message_id, _usable_mails(read(), is_whole)))
    for raw in _usable_mails(read(), is_whole):
        name = message_id(raw)
        yield raw, known.get(name) if uses[name] == 1 else None


def _usable_mails(pieces: Iterable[bytes], is_whole: bool) -> Iterator[bytes]:
    return (mail for mail in whole_mails(pieces, is_whole=is_whole) if isinstance(mail, bytes))
