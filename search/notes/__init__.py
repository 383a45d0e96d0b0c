"""Release notes: the net change of the public interface between two points, and the commit behind each.

`texts` rebuilds each file as it was before and after, and `surface` reads what it offers then, helped by
`audience`. `matching` pairs the old names with the new, and `differences` compares their signatures. `blame`
finds the commits. `entries` words the result, `repeats` folds what is the same in many places, and `build`
runs it all. `period` holds the result.
"""
