"""Other queries that may find what this one did not."""

import re
lazy from difflib import get_close_matches

from indexer.index.interface import Field, Index
from indexer.index.words import fold
from indexer.model import SHORTENED
from search.present.safe_text import encodable
from search.query.query import Query

_QUALIFIED = re.compile(r"(?:\w+(?:::|\.))+([^\W\d]\w*)")
# `page.html` looks like a qualified name, but its last part is nothing to search for.
_FILE_EXTENSION = r"html?|css|[jt]s|md|rst|txt|json|xml|ya?ml|toml|png|svg|py|java|scala|cc|[ch]pp|rs|go"
_MOST = 3
_LEAST_SIMILARITY = 0.78


def find_suggestions(index: Index, query: Query) -> list[str]:
    text = encodable(query.text or "").strip()
    if query.regex or query.read_as == "commit" or not text:
        return []
    qualified = _QUALIFIED.fullmatch(text)
    found = []
    if "." in text or "/" in text:
        name = re.split(r"[?#]", text)[0].rpartition("/")[2]
        names = {path.rpartition("/")[2] for path in _holding_a_part(index, Field.PATH, name)}
        found = _nearest(name, {known for known in names if not known.startswith(SHORTENED)})
    word = text.removesuffix("()")
    if qualified and not re.fullmatch(_FILE_EXTENSION, qualified[1]):
        word = qualified[1]
    if not found and re.fullmatch(r"\w{3,}", word):
        spellings = index.spellings(Field.CHANGED, word)
        # If the word is held as typed, a filter hid it, and another spelling would not help.
        found = [word] if word in spellings else sorted(spellings)[:_MOST]
        found = found or _nearest(
            word, {term for term in _holding_a_part(index, Field.CHANGED, word) if "." not in term}
        )
    return [suggestion for suggestion in found if suggestion != text]


def _holding_a_part(index: Index, field: Field, word: str) -> set[str]:
    """One slip of the keys, even a swap, leaves the start or the end whole."""
    size = max(2, (len(word) - 1) // 2)
    if len(word) <= 2:
        return set()
    return set().union(*(index.vocabulary(field, part, whole=False) for part in (word[:size], word[-size:])))


def _nearest(word: str, known: set[str]) -> list[str]:
    spelled = {fold(term): term for term in sorted(known)}
    word, slack = fold(word), max(2, len(word) // 4)
    letters = set(word)
    alike = [
        term
        for term in spelled
        if abs(len(term) - len(word)) <= slack and len(letters ^ set(term)) <= 2 * slack
    ]
    close = get_close_matches(word, alike, _MOST, _LEAST_SIMILARITY)
    longer = sorted(
        (term for term in spelled if word in term and term not in close), key=lambda term: (len(term), term)
    )
    return [spelled[term] for term in (*close, *longer)][:_MOST]
