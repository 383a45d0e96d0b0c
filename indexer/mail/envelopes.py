"""What names a stored mail to a person: its date, its subject and its link."""

from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from indexer.mail.message import parse_mail
from indexer.store.database import Store
from indexer.store.packing import unpack


class Envelope(NamedTuple):
    date: int | None
    subject: str
    url: str


def read_envelopes(home: Path, arrivals: Iterable[int]) -> list[Envelope]:
    envelopes = []
    with closing(Store.open(home)) as store:
        for arrival in store.arrivals(arrivals):
            envelope = Envelope(None, "", arrival.url)
            with suppress(Exception):  # it may be the very mail that breaks the parser
                mail = parse_mail(unpack(arrival.packed))
                envelope = Envelope(mail.date, mail.subject, arrival.url)
            envelopes.append(envelope)
    return envelopes
