"""Tells a generated site's real changes from noise, once, when a commit is indexed.

`rendering` is the entry: it has `recognise` name each file's generator, strips the markup, and marks lines
that are equal on both sides as noise. All that is particular to a generator is in `generators`.
"""
