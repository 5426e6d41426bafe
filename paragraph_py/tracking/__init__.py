"""Tracking: following the pages that have been found from frame to frame.

`multi_page.MultiPageTracker.step` takes each frame, and places a page in the cheapest way that
works:

1. by aligning pixels with a recent `key_frame`;
2. by a lock, which is a fit of the page's points near their predicted places (`track`);
3. by the optical `flow` from an earlier frame (`odometer`), where the print cannot be paired.

`page_change` notices a turn to a similar page. If no page is placed, recognition takes over.
"""
