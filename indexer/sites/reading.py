"""Reads a stretch of any HTML page as its paragraphs: their words, link targets and images.

Markup that is not well formed stays in the text, so that breaking or repairing it is a change.
"""

import html
import re
from typing import NamedTuple
from zlib import crc32

from indexer.sites.markup import unescape_entities

_INLINE = (
    "a|abbr|b|bd[io]|big|cite|code|data|del|dfn|em|font|i|ins|kbd|mark|nobr|q|s|samp|small|span|strike|strong"
    "|su[bp]|time|tspan|tt|u|var|wbr|m[inos]|mrow|msu[bp]|mtext|picture|source|path|use|svg|g"
)
# Only real names: `List<Gear>` stands bare where an archive decoded the entities.
_BLOCK = (
    "address|area|article|aside|audio|base|blockquote|body|br|button|canvas|caption|center|circle|clippath|col"
    "|colgroup|d[dlt]|defs|desc|details|dialog|div|ellipse|embed|fe\\w+|fieldset|figcaption|figure|filter|footer"
    "|foreignobject|form|frame|frameset|h[1-6r]|head|header|hgroup|html|iframe|image|img|input|label|legend|li"
    "|line|lineargradient|link|main|map|marker|mask|math|menu|meta|nav|noframes|noscript|object|[ou]l|optgroup"
    "|option|p|param|polygon|polyline|pre|rect|script|search|section|select|stop|style|summary|symbol|t[dhr]"
    "|table|tbody|template|text|textarea|tfoot|thead|title|track|video|[a-z]\\w*[-:][\\w:-]*"
)
_VALUE = r"""(?:"[^"]*+"|'[^']*+'|[^\s"'<>][^\s"<>]*+)"""
_ATTRIBUTES = rf"""(?:[\s/,;]*+[^\s"'<>/=]++(?:\s*+=\s*+{_VALUE}?)?)*+"""
_REST_OF_TAG = rf"(?=[\s/>]|\Z){_ATTRIBUTES}[\s/]*+(?:>|\Z)"
_FLAGS = re.IGNORECASE | re.DOTALL

_UNSEEN = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|(script|style|template|noscript)(?=[\s/>]).*?(?:</\1\s*>|\Z)|[!?][a-z\[][^<>]*+>)",
    _FLAGS,
)
_EDGE_OF_CODE = re.compile(r"<(/?)(?:script|style)(?=[\s>])", _FLAGS)
_END_OF_TAG = re.compile(rf"""\s*+(?=[\w:-]++=["']|/?>){_ATTRIBUTES}[\s/]*+>""")
_PRE = re.compile(rf"(<pre{_REST_OF_TAG}.*?(?:</pre>|\Z))", _FLAGS)
_BETWEEN_CELLS = re.compile(rf"</t[dh]>\s*+<t[dh]{_REST_OF_TAG}", _FLAGS)
_STRUCK = re.compile(r"</?(?:del|s|strike)>")
# Of a task list. The boxes that open menus are not disabled.
_TICKED = re.compile(r"<input\b(?=[^<>]*?\bchecked\b)(?=[^<>]*?\bdisabled\b)[^<>]*+>")
_WITH_TARGET = re.compile(rf"<(a|area|img|iframe|video|audio|source|embed|object|meta){_REST_OF_TAG}", _FLAGS)
_TARGET = re.compile(rf"""[\s"'](href|src|data|content)\s*+=\s*+({_VALUE})""", _FLAGS)
_ASSET_HASH = re.compile(r"[.-](?!20\d{6}\.)[0-9a-f]{8,}(?=\.\w+$)|\?(?:\w{1,4}=)?[0-9a-f]++$")
# Generators number the anchors within a page. An author's is like `#step-2`.
_NUMBERED_ANCHOR = re.compile(r"#(?:$|(?!(?!foot|line|tab|collapse)[A-Za-z]{3,}-[\d-]++$)\D*+\d)")
_FRAME = re.compile(rf"<(/?)(?:nav|aside|footer|title|button){_REST_OF_TAG}", _FLAGS)
_FRAME_WORDS = (
    "nav(?:bar|igation)?|menu|sidebar|breadcrumbs?|pagination|dropdown|toc|skip|footer|last-?(?:mod|updated)"
)
_FRAME_CLASS = re.compile(
    r"""<(?=\w+\s[^<>]{0,200}?class=["']?[^<>"']{0,200}?"""
    rf"(?<![a-z])(?<!has-)(?<!with-)(?:{_FRAME_WORDS})(?![a-z]))"
)
_SOURCE_LINK = re.compile(r"https://\S+/(?:edit|blob|raw)/")
_SOURCE_LINK_WORDS = re.compile(r"(?:edit|improve|view source)\b.{0,40}|\[?source\]?|", re.IGNORECASE)
_INLINE_TAG = re.compile(rf"</?(?:{_INLINE}){_REST_OF_TAG}", _FLAGS)
_BLOCK_TAG = re.compile(rf"</?(?:{_BLOCK}){_REST_OF_TAG}", _FLAGS)

# Control codes stand for what the tags meant, once those are gone.
_BREAK, _OPENS_FRAME, _CLOSES_FRAME, _IS_FRAME = "\x01\x02\x03\x04"
_LINK, _LINK_END, _INDENT, _IN_LISTING = "\x05\x06\x07\x08"
_CODES = re.compile("[\x01-\x08\u200b]")
_LINKS = re.compile(f"{_LINK}(.*?){_LINK_END}", re.DOTALL)


class Paragraph(NamedTuple):
    """Also a heading, a row of a table, an item of a list, or a line of a listing."""

    text: str
    targets: tuple[str, ...] = ()
    is_in_frame: bool = False
    """It is part of a menu, a sidebar, a button, the footer or the window's title."""
    is_listing: bool = False


def read_paragraphs(markup: str, *, is_start: bool) -> list[Paragraph]:
    """Unless `is_start`, the stretch may begin inside a script, a listing or a tag."""
    markup = _CODES.sub("", markup)
    markup = _UNSEEN.sub("", markup if is_start else _with_lost_opening(markup))
    parts = _PRE.split(markup)
    parts[1::2] = (_as_lines(listing, _IN_LISTING) for listing in parts[1::2])
    if not is_start and not _BLOCK_TAG.search(markup):  # a long listing or a long paragraph
        parts = [_as_lines(f"\n{markup}", "")]
    text = _TICKED.sub("[x] ", _STRUCK.sub("~", _BETWEEN_CELLS.sub(" | ", "".join(parts))))
    text = _WITH_TARGET.sub(_with_target, text)
    text = _FRAME.sub(lambda tag: f"{_CLOSES_FRAME}{_BREAK}" if tag[1] else f"{_BREAK}{_OPENS_FRAME}", text)
    text = _BLOCK_TAG.sub(_BREAK, _INLINE_TAG.sub("", _FRAME_CLASS.sub(f"{_IS_FRAME}<", text)))
    return _as_paragraphs(text.replace(_IS_FRAME + _BREAK, _BREAK + _IS_FRAME))


def ends_in_code(markup: str) -> bool:
    """Inside a script or a style."""
    return _EDGE_OF_CODE.findall(markup)[-1:] == [""]


def _with_lost_opening(markup: str) -> str:
    first = _EDGE_OF_CODE.search(markup)
    if first and first[1]:
        return markup[first.start() :]
    if _END_OF_TAG.match(markup):
        markup = f"<{'img' if 'src=' in markup.partition('>')[0] else 'a'} {markup}"
    before_end, has_end, _ = markup.partition("</pre>")
    return f"<pre>\n{markup}" if has_end and "<pre" not in before_end else markup


def _as_lines(listing: str, code: str) -> str:
    """An indent can change what code does."""
    bare = _INLINE_TAG.sub(lambda tag: tag[0] if tag[0][1:3].lower() in ("a ", "a\n") else "", listing)
    return re.sub(r"(?:\n|<br ?/?>)([ \t]*+)", lambda line: _BREAK + _INDENT * len(line[1]) + code, bare)


def _with_target(tag: re.Match[str]) -> str:
    name = tag[1].lower()
    values = {
        key.lower(): html.unescape(value.strip("\"'")).strip() for key, value in _TARGET.findall(tag[0])
    }
    target = values.get("href", "")
    if name == "meta":
        target = values.get("content", "") if "refresh" in tag[0].lower() else ""
    elif name == "img":
        target = _ASSET_HASH.sub("", values.get("src", ""))
    elif not target:
        target = values.get("src") or values.get("data", "")
    if not target or _NUMBERED_ANCHOR.match(target):
        return tag[0]
    return f"{tag[0]}{_LINK}{_shortened(target)}{_LINK_END}"


def _shortened(target: str) -> str:
    """An image can be spelled out in its address."""
    if target.startswith("data:"):
        return f"data:{crc32(target.encode()):08x}"
    return "".join(target.replace("<", "%3C").split())


def _as_paragraphs(text: str) -> list[Paragraph]:
    paragraphs = []
    # The stretch may begin inside a frame that it then closes.
    depth = int(_CLOSES_FRAME in text.partition(_OPENS_FRAME)[0])
    is_marked = False
    for piece in text.split(_BREAK):
        if not piece or piece.isspace():
            continue
        depth += piece.count(_OPENS_FRAME)
        is_marked = is_marked or _IS_FRAME in piece
        targets = tuple(_LINKS.findall(piece)) if _LINK in piece else ()
        indent = " " * (len(piece) - len(piece.lstrip(_INDENT)))
        words = _CODES.sub("", _LINKS.sub("", piece) if targets else piece)
        words = " ".join(unescape_entities(words).replace("\u200b", "").split())
        words = words.strip("| ") if _IN_LISTING not in piece else words
        if words or targets:
            is_in_frame = depth > 0 or is_marked or _only_links_to_source(words, targets)
            paragraphs.append(Paragraph(indent + words, targets, is_in_frame, _IN_LISTING in piece))
            is_marked = False
        depth = max(0, depth - piece.count(_CLOSES_FRAME))
    return paragraphs


def _only_links_to_source(words: str, targets: tuple[str, ...]) -> bool:
    """As "Edit this page" does, or its icon."""
    return bool(targets and _SOURCE_LINK_WORDS.fullmatch(words) and all(map(_SOURCE_LINK.match, targets)))
