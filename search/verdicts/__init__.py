"""What a commit did to a symbol or a file: added, removed, changed, moved, noise or unknown.

`symbol` and `file` each judge one file's hunks, and return a `finding`. `rule` holds what all verdicts
share. Verdicts are reached at search time, from the stored hunks alone.
"""
