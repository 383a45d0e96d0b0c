"""TypeDoc, for TypeScript."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from indexer.model import FileChange, Role
from indexer.sites.rules import Action, Generator, Sites, rule

_TITLE = re.compile(r"<h1>(?:Class|Interface|Enumeration|Function|Variable|Type [Aa]lias) ")
_MEMBER = re.compile(
    r'<h3 class="tsd-anchor-link[^"]*+"[^>]*+>.*?<span>([\w<>/]+?)</span>'
    r'|class="tsd-signature[ "].*?class="tsd-kind-(?:call-signature|property|enum-member)">(\w++)'
)
_INDEX_PATH = r"/assets/(?:js/)?(?:search|navigation|hierarchy)\.js(?:on)?$"
_INDEX_START = re.compile(
    r"""\n[-+ ](?:window\.(?:search|navigation|hierarchy)Data ?= ?(?:"|JSON\.parse\(|\{"(?:kinds|rows)")"""
    r"""|\{"kinds":| *typedoc\.search\.data = )"""
)


def _index_role(file: FileChange, sites: Sites) -> Role | None:
    """People write files of these names too, so outside TypeDoc's own folder the content decides."""
    is_index = re.search(_INDEX_PATH, f"/{file.path}") and _INDEX_START.search(file.hunks)
    return Role.BUILD_PRODUCT if is_index else None


def _find_declared(path: str, lines: Sequence[str], number: int, text: str) -> str | None:
    scope = PurePosixPath(path).stem.rpartition(".")[2]
    if _TITLE.search(lines[number]):
        return scope
    member = _MEMBER.search(lines[number][:2000])
    name = member[member.lastindex or 0].replace("<wbr/>", "") if member else None
    return name and (name if name == scope else f"{scope}.{name}")


TYPEDOC = Generator(
    "TypeDoc",
    files={f"/typedoc{_INDEX_PATH}": Role.BUILD_PRODUCT},
    signs=('class="tsd-',),
    roles={r"/(?:modules|hierarchy)\.html$": Role.INDEX},
    rules=(
        # The link holds the revision that was built and the line number.
        rule(Action.REWRITE, r'Defined in <a href="[^"\n]*+"', "Defined in <a"),
        rule(Action.MASK, r"(Defined in \S{1,300}?):\d++", r"\1"),
        rule(Action.TYPE_LINK, r'href="(?:[^"#]*/)?([^"#/]++)" class="tsd-signature-type'),
    ),
    signatures=("<h1>", 'class="tsd-anchor-link', 'class="tsd-signature"', 'class="tsd-signature '),
    endings=(".js", ".json"),
    other_file_role=_index_role,
    declares=_find_declared,
)
