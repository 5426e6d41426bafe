"""Read photographs and scans as pages.

`source.py` and `decoding.py` need Pillow. `resampling.py` needs only numpy, for the browser.
"""
