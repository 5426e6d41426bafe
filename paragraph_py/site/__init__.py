"""What a site is made of. The command line and the studio both put theirs together with this.

It runs in the browser too, so it uses neither Pillow nor the wheel's bundled files.
"""
