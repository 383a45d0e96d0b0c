"""What became of a name, page or folder: is it there, since when, what ended it, and what to use now.

`find` decides what a query can mean, and gives a `subject` for each. Files, folders and modules are summed up
by `files`. For a declared name, `places` picks the files, `tracing` replays their commits into `definitions`,
and `replacements` finds the new name. `uses` is the last resort. All read commits through `main_line`.
"""
