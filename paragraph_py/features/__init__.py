"""Pixels to blobs and keypoints, and those to keys."""
