"""What the studio asks of Python, in the browser: plain values and bytes, in and out."""
