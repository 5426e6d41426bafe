"""Turn a photograph of a page into a flat, evenly lit scan, and several scans into a PDF."""
