"""Generated pages, and a simulated camera to photograph them."""
