"""When a mail was sent or a commit made, in epoch seconds. None stands for a date that cannot be used."""

from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

_FIRST = datetime(1000, 1, 1, tzinfo=UTC).timestamp()
_LAST = datetime(9999, 12, 31, 23, 59, 59, tzinfo=UTC).timestamp()


def is_usable(epoch: int) -> bool:
    """Whether its year in UTC has four digits."""
    return _FIRST <= epoch <= _LAST


def as_epoch(moment: datetime) -> int | None:
    # The zone -0000 comes back naive, and means UTC.
    epoch = int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
    return epoch if is_usable(epoch) else None


def parse_date(text: str) -> int | None:
    """As mail and git write it, or by ISO 8601."""
    is_iso = text[:4].isdigit() and text[4:5] == "-"
    try:
        return as_epoch(datetime.fromisoformat(text) if is_iso else parsedate_to_datetime(text))
    except ValueError, OverflowError:
        return None
