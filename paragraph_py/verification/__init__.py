"""Verifying: from an aligned page to the probability that the frame shows it."""
