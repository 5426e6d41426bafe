"""The pack file: its sections, documents, points and hash table. See docs/pack-format.md."""
