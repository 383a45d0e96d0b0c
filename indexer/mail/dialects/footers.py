"""What mailers and lists put after a mail's content."""

import re

from indexer.diff.parse import Damage

_SUPPRESSED = re.compile(r"\n ?\.\.\. \d+ lines suppressed \.\.\.[ \r]*$", re.MULTILINE)
_FOOTER = re.compile(
    r"\n(?:--[ \r]*\nTo stop receiving|-{69}[ \r]*\nTo unsubscribe, e-mail|_{47}[ \r]*\n"
    r"[^\n]{0,99} mailing list)"
)
_ENDING_CHARACTERS = 1500


def without_footer(text: str) -> tuple[str, Damage]:
    """The text before any footer or mark of a cut, and what has happened to it."""
    ending = max(0, len(text) - _ENDING_CHARACTERS)
    suppressed = _SUPPRESSED.search(text, ending)
    end = suppressed or _FOOTER.search(text, ending)
    text = text[: end.start()] if end else text
    return text, Damage(cut=suppressed is not None, stripped="\n " not in text)
