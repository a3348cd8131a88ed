"""Follow a crime story a segment at a time, and say who did it."""
