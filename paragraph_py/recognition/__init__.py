"""Recognition: from a frame to its matches. `search` is the pipeline, and `schedule` drives it."""
