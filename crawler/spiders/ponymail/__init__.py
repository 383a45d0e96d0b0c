"""Pony Mail Foal, which runs lists.apache.org.

Its listings stop at an unknown cap, its mboxes leave mail out, and it damages some text. Beside `spider`
and `api`, each module here works around one such fault.
"""
