"""Jupyter Server routes for the sidebar."""
