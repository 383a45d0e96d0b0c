"""The default index, in the data folder: a set of segments that never change, and a manifest that names them.

`update` adds segments (`build`) and merges them, and `reader` searches them. Only `segment` calls Whoosh.
"""
