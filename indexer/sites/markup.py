"""Turns lines of HTML or SVG into the text that a reader sees, line for line."""

import html
import html.entities
import re

# Only real tag names: archive pages decode entities, so `vector<int>` stands bare among the tags.
_INLINE = "a|span|em|code|b|i|strong|tt|cite|kbd|samp|var|su[bp]|wbr|u|s|small|big|abbr|font|mark|tspan|q"
_BLOCK = (
    "div|t[dhr]|li|p|d[dlt]|[uo]l|h[1-6r]|br|pre|t(?:able|body|head|foot|itle|ext(?:area)?)|section|g"
    "|pa(?:th|ram)|poly(?:gon|line)|img|area|map|link|meta|script|noscript|style|html|head(?:er)?|body|nav"
    "|main|footer|aside|article|blockquote|center|caption|col(?:group)?|fig(?:ure|caption)|i?frame|form"
    "|input|button|label|select|option|details|summary|dialog|svg|use|rect|circle|ellipse|line|defs|symbol"
    "|object|address|source|video"
)
_ATTRIBUTES = r"""(?: ++[\w:.-]++(?:=(?:"[^"\n]*+"|'[^'\n]*+'|[^\s<>"']++))?){0,40}+"""
_UNFINISHED = r"""(?:=(?:"[^"\n]*+|'[^'\n]*+)?)? *+/?\r?$"""
_INLINE_TAG = re.compile(rf"</?(?:{_INLINE}){_ATTRIBUTES}(?: *+/?>|{_UNFINISHED})", re.MULTILINE)
_BLOCK_TAG = re.compile(
    rf"<(?:/?(?:{_BLOCK}){_ATTRIBUTES}(?: *+/?>|{_UNFINISHED})|!--.*?(?:-->|$)|"
    r"(?:!DOCTYPE|\?xml)[^>\n]*+>?|/?$)",
    re.MULTILINE,
)
BUILD_HASH = re.compile(r"\b(?=\d*+[a-f])[0-9a-f]{7,40}\b")
_ENTITY = re.compile(r"&#?\w{1,30};")
_COMMON_ENTITIES = (("&#160;", " "), ("&nbsp;", " "), ("&lt;", "<"), ("&gt;", ">"), ("&quot;", '"'))
_TARGET = re.compile(r"""href="((?:https?|mailto):[^"]*+)"|(?:src="|; ?url=)([^"?]*+)""")
_LINKED_PAGE = re.compile(r'<a (?:class="reference [^"]*+" )?href="([^"#:]++)["#]')
_NAME_TITLE = re.compile(r' title="([^" ]++)"')


def readable(lines: str) -> str:
    """Inline tags join what they split; table cells and block tags separate words."""
    text = _BLOCK_TAG.sub(" ", _INLINE_TAG.sub("", lines))
    for entity, character in _COMMON_ENTITIES:
        text = text.replace(entity, character)
    return unescape_entities(text)


def unescape_entities(text: str) -> str:
    return _ENTITY.sub(_unescape_entity, text) if "&" in text else text


def _unescape_entity(entity: re.Match[str]) -> str:
    # Without this check, `&notify;` in a decoded listing would be read as `&not` and `ify;`.
    known = entity[0][1] == "#" or entity[0][1:] in html.entities.html5
    return html.unescape(entity[0]).replace("\n", " ") if known else entity[0]


def link_targets(line: str) -> str:
    """Outside links, images and scripts: a reader meets them, though they are not text."""
    return " ".join(link or source for link, source in _TARGET.findall(line))


def named_in_markup(line: str) -> str:
    """Link targets, and the qualified names that cross references show as tooltips."""
    return " ".join((link_targets(line), *_LINKED_PAGE.findall(line), *_NAME_TITLE.findall(line)))
