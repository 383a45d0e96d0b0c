"""What source code declares, read from the lines of a diff.

`languages` holds all that is particular to a language, as the `rules` that a line can match. `declarations` is
the way in: its `scanner` keeps the matches that their context bears out, and gives each its scope. `paths` reads
what a file's path tells. `signatures` finds changed parameters.
"""
