"""Retrieval: from the features of a frame to candidates for the pages that it shows.

`candidates.propose` is the way in. `words` and `keypoints` each turn hash table hits into `Seeds`.
"""
