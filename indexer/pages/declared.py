"""The qualified name that a line of a generated page documents, if any."""

import re
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath

_DOXYGEN_PAGE = re.compile(r"(?:class|struct|union|namespace|interface)(\w+)\.html")
_DOXYGEN_TITLE = re.compile(r"(.+?) (?:Class|Struct|Union|Namespace|Interface)(?: Template)? Reference")
_DOXYGEN_ROW = re.compile(
    r'class="mem(?:Templ)?ItemRight"[^>]*+>(?:<a (?:id|name)=[^>]*+></a>\s*+)?'
    r'(?:<a class="el" href="(?:[^"#]*/)?([^"#/]*+)(#?)[^>]*+>|<b>)([^<]++)'
)
_DOXYGEN_MEMBER = re.compile(r"(?:operator\b.*|[\w:~]++(?:operator\b.*)?)(?= ?(?:\[[^\]]*+\])*+ ?(?:=.*)?$)")
_DOXYGEN_ESCAPES = {"_": "_", "1": ":", "3": "<", "4": ">", "5": "*", "6": "&", "00": ",", "01": " "}
_SPHINX_OBJECT = re.compile(r'<dt (?:class="sig[^"]*+" )?id="([^"]++)"')
_SPHINX_MODULE = re.compile(r'<(?:section|span|div)[^<>]{0,40}? id="module-([\w.]++)"')
_SPHINX_SIGNATURE = re.compile(r'descname">(?:<span[^>]*+>){0,2}([^<]++)')
_JAVADOC_TYPE = re.compile(r'<h[12] title="(?:Class|Interface|Enum(?: Class)?|Record Class|Annotation \w+) ')
_JAVADOC_MEMBER = re.compile(
    r'class="member-signature".*?class="element-name">(?:<a [^>]*+>)?(\w++)'
    r'|<section class="detail" id="(\w++)'
    r'|<pre(?: class="methodSignature")?>(?:public|protected)\b.*?(\w++)(?:&#8203;|\u200b)?(?:\(|</pre>)'
)
_TYPEDOC_TITLE = re.compile(r"<h1>(?:Class|Interface|Enumeration|Function|Variable|Type [Aa]lias) ")
_TYPEDOC_MEMBER = re.compile(
    r'<h3 class="tsd-anchor-link[^"]*+"[^>]*+>.*?<span>([\w<>/]+?)</span>'
    r'|class="tsd-signature[ "].*?class="tsd-kind-(?:call-signature|property|enum-member)">(\w++)'
)

Finder = Callable[[str, Sequence[str], int, str], str | None]
"""Takes the file's path, its hunk lines, the number of one, and that line's readable text."""


def in_doxygen(path: str, lines: Sequence[str], number: int, text: str) -> str | None:
    line = lines[number]
    if 'class="title"' in line:
        title = _DOXYGEN_TITLE.match(text)
        return _tidy_templates(title[1]) if title else None
    if 'class="mem' not in line and 'class="fieldname"' not in line:
        return None
    page = path.rpartition("/")[2]
    if " inherit " not in line[:200] and (row := _DOXYGEN_ROW.search(line)):
        target, is_member, name = row.groups()
        if target and not is_member:
            return _doxygen_scope(target) or None
        return _qualify(_doxygen_scope(target or page), name.replace("&lt;", "<").replace("&gt;", ">"))
    if 'td class="memname"' in line and "<" not in text.partition(" =")[0].rpartition(" ")[2]:
        member = _DOXYGEN_MEMBER.search(text.removeprefix("#define ").partition(" =")[0][-300:])
        return _qualify(_doxygen_scope(page), member[0]) if member else None
    if 'class="fieldname"' in line and text:
        return _qualify(_doxygen_scope(page), text.split()[0])
    return None


def _doxygen_scope(page: str) -> str:
    """`classtvm_1_1Bool.html` documents `tvm::Bool`."""
    found = _DOXYGEN_PAGE.fullmatch(page)
    if not found:
        return ""
    # Where file names must be lower case, a capital is written as `_` and the letter.
    name = re.sub(r"_(0\d|.)", lambda code: _DOXYGEN_ESCAPES.get(code[1], code[1].upper()), found[1])
    return _tidy_templates(name)


def _qualify(scope: str, name: str) -> str:
    name = _tidy_templates(name.replace("&amp;", "&").strip())
    if scope and not name.startswith(f"{scope}::"):
        return f"{scope}::{name.rpartition('::')[2]}"
    return name


def _tidy_templates(name: str) -> str:
    return name.replace("< ", "<").replace(" >", ">")


def in_sphinx(path: str, lines: Sequence[str], number: int, text: str) -> str | None:
    line = lines[number]
    if anchored := _SPHINX_OBJECT.search(line) or _SPHINX_MODULE.search(line):
        return None if anchored[1].startswith(("term-", "index-", "_CPP")) else anchored[1]
    signature = _SPHINX_SIGNATURE.search(line) if "descname" in line else None
    if not signature:
        return None
    # The anchor stands on the line before, which is context when only the signature changed.
    for earlier in reversed(lines[max(0, number - 40) : number]):
        anchor = _SPHINX_OBJECT.search(earlier) if earlier[:1] in (" ", line[0]) else None
        if anchor:
            return anchor[1] if anchor[1].endswith(signature[1]) else signature[1]
    return signature[1]


def in_javadoc(path: str, lines: Sequence[str], number: int, text: str) -> str | None:
    owner = PurePosixPath(re.sub(r"^.*?\b(?=(?:org|com|net|io|java|javax)/)", "", path))
    scope = ".".join((*owner.parent.parts, owner.stem)) if str(owner) != path else owner.stem
    if _JAVADOC_TYPE.search(lines[number]) or 'class="type-signature"' in lines[number]:
        return scope
    member = _JAVADOC_MEMBER.search(lines[number][:2000])
    return f"{scope}.{member[member.lastindex or 0]}" if member else None


def in_typedoc(path: str, lines: Sequence[str], number: int, text: str) -> str | None:
    scope = PurePosixPath(path).stem.rpartition(".")[2]
    if _TYPEDOC_TITLE.search(lines[number]):
        return scope
    member = _TYPEDOC_MEMBER.search(lines[number][:2000])
    name = member[member.lastindex or 0].replace("<wbr/>", "") if member else None
    return name and (name if name == scope else f"{scope}.{name}")
