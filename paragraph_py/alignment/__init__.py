"""Aligning: from a few pairs, or a guess, to every pair and the shape of the paper."""
