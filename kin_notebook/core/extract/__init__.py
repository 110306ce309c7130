"""Bytes to a document: HTML, PDF, text, tables and links."""
