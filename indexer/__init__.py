"""Turns mail into commits, and keeps both: the mail in the store, the commits in the index.

The modules at this level are what the command and the web site may import: the values (`model`), the errors,
where the data lives (`location`), and the jobs (`writer`, `importing`, `fill` with `clone`, `verify`). The
folders are the steps of those jobs.
"""
