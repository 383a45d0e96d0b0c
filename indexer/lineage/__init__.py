"""Which commits lie before which, and so which release and which branches hold each.

Pushes and parents are kept as they were told (`evidence`), so the order of arrival never matters. `ancestry`
makes a graph of them. From that, `releases` and `branches` work out each commit's standing whenever the index
is updated, and `table` packs the result, so that a search only looks it up.
"""
