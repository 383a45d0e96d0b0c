"""Tells a generated site's real changes from noise, once, when a commit is indexed.

`rendering` is the entry. In what `deploys` takes for a deploy, `products` are noise, and any page is compared
by its paragraphs (`built_page`, `reading`). Pages of the API `generators`, which `recognise` names, have
rules of their own and are compared line by line (`page`). `sitewide` then marks edits that many pages share.
"""
