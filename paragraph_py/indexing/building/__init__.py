"""Building a pack and its hash table from pages of points.

`builder.PackBuilder` does it, with the `keys` of each point. `key_budget` decides how many keys a
compact pack gets. `excerpt` is a fast path for a pack of a few pages of another.
"""
