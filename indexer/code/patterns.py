"""Parts of patterns that several languages share.

Possessive repeats (`\\w*+`) and atomic groups (`(?>...)`) never give back what they matched, which keeps the
time linear.
"""

WORD = r"[^\W\d]\w*+"
NAME = rf"(?P<name>{WORD})"
# Only blanks, the mark of a clipped line, or a comment are left.
END = r"[ \t\r\0]*+(?:$|//|/\*|#)"
REST = r"(?P<list>.*)"

# Comments and strings. One that is not closed runs to the end, so no pattern searches twice.
STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
_SINGLE_QUOTED = r"'(?:[^'\\\n]++|\\.)*+'?"
CHARACTER = r"'(?:[^'\\\n]|\\.\w{0,4})'"
_LONG_STRING = r'"""(?s:[^"\\]++|\\.?|"(?!""))*(?:""")?'
SLASH_COMMENT = r"//.*|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
SLASH_PROSE = rf"{SLASH_COMMENT}|{_LONG_STRING}|{STRING}|{CHARACTER}"
BACKTICK_PROSE = rf"{SLASH_COMMENT}|`[^`]*+`|{STRING}|{_SINGLE_QUOTED}"
HASH_PROSE = "|".join(("#.*", _LONG_STRING, _LONG_STRING.replace('"', "'"), STRING, _SINGLE_QUOTED))

# <int, Array<T>>, up to four deep
ANGLES = r"<(?:[^<>;\n]++|<(?:[^<>;\n]++|<(?:[^<>;\n]++|<[^<>;\n]*+>)*>)*>)*>"
