"""Build products, which say nothing that a site's pages do not. Each is known by its path."""

import re

# No person gives a file such a name, so these also show that a commit is a deploy.
_ALWAYS_BUILT = re.compile(
    r"""
      [.-][0-9a-f]{8,}(?:\.min|\.chunk|\.bundle)?\.(?:m?js|css|json)(?:\.map|\.LICENSE\.txt|\.gz|\.br)?$
    | /assets/(?:.*/)?[^/]+[.-](?=[\w-]*[A-Z0-9][\w-]*[A-Z0-9])[\w-]{8}(?:\.lean)?\.(?:js|css)(?:\.map)?$
    | /(?:_?pagefind|_next|_nuxt|_astro|_app/immutable|page-data)/ | \.pf_(?:index|fragment|meta|filter)$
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
    | /(?:search|search-?data|[\w-]+-search-index|feed|index)\.json$
    | /(?:search|[\w-]+-search-index)\.(?:js|zip)$
    | /(?:pkgdown\.yml|llms(?:-full)?\.txt|_payload\.json)$ | \.(?:js|css)\.map$
    """,
    re.VERBOSE,
)


def is_always_built(path: str) -> bool:
    return _ALWAYS_BUILT.search(f"/{path}") is not None


def is_build_product(path: str) -> bool:
    """In a deploy."""
    return is_always_built(path) or _BUILT_IN_A_DEPLOY.search(f"/{path}") is not None
