"""Following found pages from frame to frame."""
