"""PDF to text with page numbers."""
