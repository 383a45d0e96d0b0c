"""Mail in, commits out: readers, dialects, noise rules, the store and the index."""
