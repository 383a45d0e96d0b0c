def update_index(home, store, *, rebuild, parallel, advance):
    return []
