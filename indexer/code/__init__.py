"""What source code declares, read from the lines of a diff.

`declarations` is the way in. `languages` gives each language the `rules` that a line can match, with those of
the `c_family` in a module of their own. The `scanner` keeps the matches that their context bears out, helped
by `prose` (comments and strings), `blocks` (scopes) and `namespaces`. `paths` reads what a file's path tells.
`signatures` finds changed parameters, and `interfaces` says what is public.
"""
