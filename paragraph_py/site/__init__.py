"""Assemble a site's files. The command line and the studio both use this package.

It runs in the browser too, so it uses neither Pillow nor the wheel's bundled files.
"""
