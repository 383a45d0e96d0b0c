"""public-inbox: mbox downloads of a search by time, and Atom feeds to count with."""
