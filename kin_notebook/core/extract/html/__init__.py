"""HTML to main-content Markdown."""
