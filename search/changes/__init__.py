"""`dsearch changes`: what came, went or changed, when no name is asked for.

`per_commit` lists one commit's declarations and pages. `net` adds those up over a period.
"""
