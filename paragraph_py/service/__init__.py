"""The search server, which answers a frame's points with candidate pages. See docs/server.md."""
