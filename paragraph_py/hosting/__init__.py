"""Turn packs into a static site, and write it to a folder or serve it from memory."""
