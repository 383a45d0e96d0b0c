"""Sphinx, and Sphinx-Gallery, which runs examples and puts their output into Sphinx's pages."""

import re
from collections.abc import Sequence

from indexer.model import FileChange, Role
from indexer.sites.rules import Action, Generator, Sites, rule

_OBJECT = re.compile(r'<dt (?:class="sig[^"]*+" )?id="([^"]++)"')
_MODULE = re.compile(r'<(?:section|span|div)[^<>]{0,40}? id="module-([\w.]++)"')
_SIGNATURE = re.compile(r'descname">(?:<span[^>]*+>){0,2}([^<]++)')
_EXAMPLE_SOURCE = re.compile(r"/_sources/.*\.(?:rst|txt)$")


def _find_declared(path: str, lines: Sequence[str], number: int, text: str) -> str | None:
    line = lines[number]
    if anchored := _OBJECT.search(line) or _MODULE.search(line):
        return None if anchored[1].startswith(("term-", "index-", "_CPP")) else anchored[1]
    signature = _SIGNATURE.search(line) if "descname" in line else None
    if not signature:
        return None
    # The anchor stands on the line before, which is context when only the signature changed.
    for earlier in reversed(lines[max(0, number - 40) : number]):
        anchor = _OBJECT.search(earlier) if earlier[:1] in (" ", line[0]) else None
        if anchor:
            return anchor[1] if anchor[1].endswith(signature[1]) else signature[1]
    return signature[1]


def _gallery_file_role(file: FileChange, sites: Sites) -> Role | None:
    path = f"/{file.path}"
    if path.endswith(".zip"):
        # Each build zips the examples anew; only the time stamps differ when the size does not.
        is_rezipped = "/_downloads/" in path and file.same_size and GALLERY.name in sites.in_commit
        return Role.BUILD_PRODUCT if is_rezipped else None
    if _EXAMPLE_SOURCE.search(path) and (GALLERY.signed(file) or GALLERY.name in sites.around_file):
        return Role.LISTING
    return None


_ROLES = {r"/(?:genindex(?:-\w+)?|py-modindex)\.html$": Role.INDEX, r"/_modules/": Role.LISTING}
_RULES = (
    # An object's qualified name stands only in its anchor.
    rule(Action.REWRITE, r'<dt (?:class="sig[^"\n]*+" )?id="([^"\n]++)">', r"<dt>\1 "),
    rule(
        Action.REWRITE, r'<(?:section|span|div)[^<>\n]{0,40}? id="module-([\w.]++)">', r"\1 ", hint='"module-'
    ),
    rule(Action.REWRITE, r'<a class="(?:headerlink|viewcode-back)".{0,600}?</a>'),
    rule(Action.REWRITE, r'<span class="linenos">[ \d]*+</span>'),
    # A link to the source can hold the revision that was built and line numbers.
    rule(
        Action.REWRITE,
        r'<a class="reference [a-z]++" href="[^"\n]*+"><span class="viewcode-link">.{0,99}?</a>',
    ),
    # Intersphinx picks these links, and the other project's version is in them.
    rule(Action.REWRITE, r'href="[^"\n]*+" title="\(in [^"\n]*+"', hint='"(in '),
    # Other links are the author's. Sphinx only numbers some anchors, and hashes a download's path.
    rule(Action.REWRITE, r'#(?:id|index-)\d++(?=")', "#"),
    rule(Action.REWRITE, r"_downloads/[0-9a-f]{32}/", "_downloads/"),
    # The gallery links the names in an example's code by itself.
    rule(Action.LINK, r'<a (?![^<>]*?sphx-glr-backref)[^<>]{0,200}?href="(?!https?:|mailto:)([^"]*+)"'),
    rule(Action.MASK, r" at 0x[0-9a-f]{6,16}(?=>)"),
    rule(Action.MASK, r"\.dev\d++\+g[0-9a-f]{7,40}\b"),
    rule(Action.MASK, r"Last updated on [^.\n]{0,60}"),
    rule(Action.TYPE_LINK, r' title="([\w.]++)"'),
)

SPHINX = Generator(
    "Sphinx",
    files={
        r"/(?:searchindex\.js|objects\.inv|\.buildinfo|environment\.pickle)$|\.doctree$": Role.BUILD_PRODUCT,
    },
    signs=(
        # The titles of its permalinks. Other generators use their class, `headerlink`, too.
        'ink to this definition"',
        'ink to this heading"',
        'class="reference internal"',
        'class="sig ',
        "docutils literal",
        'class="viewcode-b',
        "sphinx-doc.org",
    ),
    site=r"(.*/)(?:searchindex\.js$|_sources/)",
    look_alikes=("window.search",),  # mdBook
    roles=_ROLES,
    rules=_RULES,
    signatures=('descname"', '<dt class="sig', "<dt id=", ' id="module-'),
    repeats=(
        'class="toctree-l',
        'class="toc-h',
        "<title>",
        'rel="next"',
        'rel="prev"',
        "opyright",
        "_static/",
    ),
    endings=(".js", ".inv", ".buildinfo", ".doctree", ".pickle"),
    declares=_find_declared,
)

_UNIT = r"(?= ?(?:secs?|seconds|[mun]?s|GFLOPS)\b)"

GALLERY = Generator(
    "Sphinx-Gallery",
    files={},
    signs=("sphx-glr-script-out", "sphx-glr-timing", "GENERATED FROM PYTHON SOURCE"),
    site=r"(.*/)sg_execution_times\.[a-z.]+$",
    roles=_ROLES,
    rules=(
        *_RULES,
        # Each build runs the examples again: other timings, temporary names and random numbers.
        rule(Action.MASK_OUTPUT, r"[0-9][0-9]:[0-9][0-9]\.[0-9]{3}\b"),
        rule(
            Action.MASK_OUTPUT, r"[0-9](?<![0-9.].)[0-9]*+(?:\.[0-9]{3,}+|(?:\.[0-9]++)?e-[0-9][0-9])" + _UNIT
        ),
        rule(Action.MASK_OUTPUT, r"[0-9](?<![0-9.].)[0-9]*+(?:(?:\.[0-9]++)?e-[0-9]++|\.[0-9]++)" + _UNIT),
        rule(Action.MASK, r"/tmp[a-z0-9_]{8}\b"),
        rule(Action.MASK_OUTPUT, r"(ime\b[\w ()]{0,30}: )\d++\.\d{4,}+", r"\1"),
        rule(Action.MASK_OUTPUT, r"(Elapsed[\w ()]{0,30}: )\d++\.\d{4,}+", r"\1"),
        rule(Action.MASK, r"\.py:\d++(?=: \w*Warning:)"),
        rule(Action.IGNORE, r"\**(?:Total running time of the script|Estimated memory usage):"),
        rule(Action.IGNORE, r"(?:[\w ]{0,40}+: )?\d{1,3}%\|"),
        # Printed arrays have no commas, which sets them apart from code.
        rule(Action.IGNORE, r"(?=[-+e\d.\[\] ]++$).*?(?:\d\.\d{4}|\d\d\.\d{3}|\d{3}\.\d\d|\d{4}\.\d)"),
    ),
    site_has_subfolders=False,  # the examples lie beside their table of timings
    endings=(".rst", ".txt", ".zip"),
    other_file_role=_gallery_file_role,
    signatures=SPHINX.signatures,
    repeats=SPHINX.repeats,
    output=(
        ("sphx-glr-script-out", "code-block:: none"),
        ("</pre>", "GENERATED FROM", "code-block:: Python", "code-block:: default"),
    ),
    declares=_find_declared,
)

# The gallery's own table of how long each example ran. No author writes in it.
GALLERY_TIMES = Generator(
    GALLERY.name,
    files={r"/sg_execution_times\.(?:html|rst|rst\.txt)$": Role.INDEX},
    rules=(
        *_RULES,
        rule(Action.MASK, r"[0-9][0-9]:[0-9][0-9]\.[0-9]{3}\b"),
        rule(Action.IGNORE, r"(?:- )?(?:Time|Mem \(MB\)|\d++\.\d|\d\d:\d\d\.\d{3})$"),
    ),
    writes_html=False,
    repeats=SPHINX.repeats,
)
