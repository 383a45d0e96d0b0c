"""What source code declares, read from the lines of a diff.

`languages` holds all that is particular to a language. `signatures` finds changed parameters with its help.
"""
