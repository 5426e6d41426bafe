"""The accuracy benchmark: real PDFs and pictures, seen by a simulated camera or photographed."""
