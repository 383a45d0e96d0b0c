"""Tells whether an archive rewrote each `@` of a mail, in its code too."""

import re

from indexer.model import Mail

# Pipermail writes `user at host (Name)`, in the list's language.
_PIPERMAIL_SENDER = re.compile(r"[^\s@]+ \w{1,12} [\w-]+(?:\.[\w-]+)+(?: \(.*\))?")


def is_rewritten(mail: Mail) -> bool:
    return _PIPERMAIL_SENDER.fullmatch(mail.header("from")) is not None
