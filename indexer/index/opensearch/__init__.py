"""The only code that talks to OpenSearch. Many stores write to one index there, and none removes anything.

The index has a document for each commit, and one for each store, with what that store holds and lacks.
"""
