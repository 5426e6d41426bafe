"""The pack file, its points and its table."""
