"""PDFs and images to pixels."""
