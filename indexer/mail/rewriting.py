"""Tells whether an archive rewrote each `@` of a mail, in its code too."""

import re

from indexer.model import Mail

# Pipermail writes `user at host (Name)`. In other languages the word is two words, none, or a sign without
# blanks, so the mark is an address that a blank or a foreign letter breaks before any `@`.
_PIPERMAIL_SENDER = re.compile(r"[!-?A-~]++[^@<(]{2,}(?:\.\w++|\([^<]*\))")
# Not before a sign, as in `len(a)-1`, which is more likely code.
_HYPERKITTY_ADDRESS = re.compile(r"\(a\)(?<=[\w.+-]\(a\))\w[\w.+-]*")
_PLAIN_ADDRESS = re.compile(r"@(?<=[\w.+-]@)[\w.+-]")


def is_rewritten(mail: Mail) -> bool:
    return _PIPERMAIL_SENDER.fullmatch(mail.header("from")) is not None or _is_from_old_hyperkitty(mail)


def _is_from_old_hyperkitty(mail: Mail) -> bool:
    """Before 1.3.10 it exports `a@b` as `a(a)b`, and `a@b@c` as `a(a)b@c`. No header tells the version."""
    is_export = mail.header("content-type").startswith("multipart/mixed") and not mail.header("received")
    if not is_export:
        return False
    rest, addresses = _HYPERKITTY_ADDRESS.subn(" ", mail.body)
    return addresses > 0 and not _PLAIN_ADDRESS.search(rest)
