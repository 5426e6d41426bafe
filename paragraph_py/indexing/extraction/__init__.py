"""One page's features: its layers of points, its words and its links.

`layers.page_layers` finds blobs at several `scale_levels`, tells words from `pictures`, and keeps
what a size budget allows. `content.page_content` reads a PDF page's words and links.
"""
