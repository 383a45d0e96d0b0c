"""Build products, which say nothing that a site's pages do not."""

import re
from functools import lru_cache

from indexer.model import CLIP, FileChange, Status
from indexer.sites.recognise import REMEMBERED_PATHS

# Vite's hashes look like words.
_MAYBE_HASHED = re.compile(
    r"""
      /assets/(?:.*/)?[^/]+[.-](?=[\w-]{0,7}[A-Z0-9])[\w-]{8}(?:\.lean)?\.(?:js|css)(?:\.map)?$
    | /assets/(?:chunks/.*|[^/]+\.md)\.[\w-]{8}(?:\.lean)?\.js$
    """,
    re.VERBOSE,
)
_NAMED_BY_A_PROGRAM = re.compile(
    r"""
      [.-](?!20\d{6}\.)[0-9a-f]{8,}  # but not a date
      (?:\.min|\.chunk|\.bundle)?\.(?:m?js|css|json)(?:\.map|\.LICENSE\.txt|\.gz|\.br)?$
    | /(?:_?pagefind|_next|_nuxt|_astro|_app/immutable|page-data)/.*(?<!\.html)$
    | \.pf_(?:index|fragment|meta|filter)$
    | /(?:search[_-]index|searchindex|lunr[_-]index|search-doc)(?:[.-][\w.-]+)?\.(?:js|json)$
    | /(?:sitemap\.xml\.gz|objects\.inv|hashmap\.json)$
    """,
    re.VERBOSE,
)
# In a site's source, these are templates or settings.
_BUILT_IN_A_DEPLOY = re.compile(
    r"""
      /(?:sitemap[\w-]*|index|feed|atom|rss|[\w.-]+\.(?:atom|rss))\.xml$
    | /feeds?/[^/]+\.xml$ | \.(?:atom|rss)$
    | /(?:search|search-?data|[\w-]+-search-index|feed)\.json$ | /[\w-]+-search-index\.(?:js|zip)$
    | /(?:pkgdown\.yml|llms(?:-full)?\.txt|_payload\.json)$ | \.(?:js|css)\.map$
    """,
    re.VERBOSE,
)
_BUILT_IF_MINIFIED = re.compile(r"/(?:index\.json|search\.js)$")
_LONG_LINE = re.compile(rf"\n[-+](?:.{{400}}|.*{CLIP})")


def is_always_built(file: FileChange) -> bool:
    """No person gives a file such a name, so it also shows that a commit is a deploy."""
    fitting = _patterns_fitting(file.path)
    is_edited = file.status == Status.MODIFIED  # with other contents, a hashed file has another name
    return _NAMED_BY_A_PROGRAM in fitting or (_MAYBE_HASHED in fitting and not is_edited)


def is_build_product(file: FileChange) -> bool:
    """In a deploy."""
    fitting = _patterns_fitting(file.path)
    is_minified = _BUILT_IF_MINIFIED in fitting and _LONG_LINE.search(file.hunks) is not None
    return is_minified or _BUILT_IN_A_DEPLOY in fitting or is_always_built(file)


@lru_cache(REMEMBERED_PATHS)
def _patterns_fitting(path: str) -> tuple[re.Pattern[str], ...]:
    patterns = (_MAYBE_HASHED, _NAMED_BY_A_PROGRAM, _BUILT_IN_A_DEPLOY, _BUILT_IF_MINIFIED)
    return tuple(pattern for pattern in patterns if pattern.search(f"/{path}"))
