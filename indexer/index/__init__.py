"""Holds every commit, and picks the candidates for a search. It may offer too many, never too few.

Searches see only `interface`, which `whoosh` and `opensearch` implement; `engines` chooses between them.
Both index the same `document`, made from the store's mail by `stored_commits` in parallel `workers`.
"""
