"""Scripts that make the manual's pictures, and record the output of its walk-throughs."""
