"""A module for each command, named for it, whose `command` is loaded only when it runs.

A command reads its options, calls the API or one job of `indexer` or `crawler`, and prints the result.
"""
