"""What a word is. Indexing and queries both use this, so that the index never offers too little."""

import re
from functools import cache
from itertools import filterfalse
from string import ascii_letters, digits

# Scripts written without blanks, in which each character counts as a word: Thai, kana, ideographs.
_UNSPACED = ((0x0E00, 0x0E7F), (0x3040, 0x30FF), (0x3400, 0x9FFF))
WORD_CHARACTER = r"[^\W" + "".join(f"{chr(low)}-{chr(high)}" for low, high in _UNSPACED) + "]"
ESCAPES = (r"\\[abfnrtv]", r"\\x[0-9a-fA-F]{2}", r"\\u[0-9a-fA-F]{4}")
r"""A word can start after each. Only the language says if `\theta` is a tab and `heta`, so both count."""
_ESCAPE = re.compile("|".join(ESCAPES))
_LONGEST_ESCAPE = 6
_AFTER_ESCAPE = re.compile(rf"(?:{_ESCAPE.pattern})(\w[\w.:]*+)")
_KEPT = (ascii_letters + digits + "_.").encode()
_TO_TOKENS = bytes(byte if byte in _KEPT or byte > 127 else 32 for byte in range(256))
_DOT = ord(".")
_PAIR = re.compile(rb"[ .](?=([^ .0-9][^ .]*+\.[^ .0-9][^ .]*+))")


def joins_word(character: str) -> bool:
    """Whether the character continues a word beside it. False for the empty string."""
    if character.isascii():
        return character.isalnum() or character == "_"
    return character.isalnum() and not any(low <= ord(character) <= high for low, high in _UNSPACED)


def follows_escape(text: str, at: int) -> bool:
    backslash = text.rfind("\\", max(0, at - _LONGEST_ESCAPE), at)
    return backslash >= 0 and _ESCAPE.fullmatch(text, backslash, at) is not None


def fold(text: str) -> str:
    """Equal for all texts that a case-blind regular expression takes as equal."""
    if text.isascii():
        return text.lower()
    return text.replace("\u0130", "i").replace("\u0131", "i").casefold()


def split_name(qualified: str) -> tuple[str, ...]:
    """`a::b::c` or `a.b.c` as its parts."""
    return tuple(qualified.replace("::", ".").split("."))


def find_terms(text: str) -> set[bytes]:
    """All that the text can be found by: its plain terms, and those that start after an escape."""
    after_escapes = _AFTER_ESCAPE.findall(text) if "\\" in text else []
    return find_plain_terms(" ".join([text, *after_escapes]))


def find_plain_terms(text: str) -> set[bytes]:
    """The distinct words, and the adjacent pairs of qualified names as `first.second`.

    Numbers keep four digits, or each random tensor would add its own terms.
    """
    tokens = set(text.encode().replace(b"::", b".").translate(_TO_TOKENS).split())
    if not text.isascii() and (other := set(filterfalse(bytes.isascii, tokens))):
        tokens -= other
        tokens.update(map(str.encode, _unicode_token().findall(b" ".join(other).decode())))
    dotted = b" ".join([token for token in tokens if _DOT in token])
    words = set(b" ".join(tokens).replace(b".", b" ").split()) if dotted else tokens
    numbers = list(filter(bytes.isdigit, words))
    words.difference_update(numbers)
    words.update([number[:4] for number in numbers], _PAIR.findall(b" " + dotted))
    return words


@cache
def _unicode_token() -> re.Pattern[str]:
    return re.compile(rf"(?:{WORD_CHARACTER}|\.)++|\w")
