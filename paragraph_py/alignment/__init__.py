"""Alignment: from a few point pairs, or a guessed pose, to all the pairs and the paper's shape.

`pairing` matches points to blobs, and `planar` fits a homography to them, which gives a `Fit`.
`curl` and `nonrigid` model bent paper, and `shape` chooses among the three.
"""
