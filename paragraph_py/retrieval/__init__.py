"""Proposing: from the features of a frame to the pages that it may show."""
