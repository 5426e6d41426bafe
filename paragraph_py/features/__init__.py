"""Feature extraction: pixels to blobs and keypoints, and those to hash keys.

Words: `pyramid` blurs and thresholds an image, `components` measures the blobs, `neighbours` and
`rings` describe their arrangement, and `codebook` hashes it.

Pictures: `scale_space` detects keypoints, and `descriptors` and `keypoints` give them binary codes.

`frame` is the way in for a camera image. `tilt`, `vanishing_points`, `rules` and `dot_leaders`
remove what would hide the words.
"""
