"""Diffs as mailers leave them: whole, cut short, with clipped lines, or stripped of indentation.

Dialects call `gitlog` and `parse` to get a commit's files. `net_lines` and `similarity` compare the two sides
of a diff, for noise rules at indexing and for verdicts at search time.
"""
