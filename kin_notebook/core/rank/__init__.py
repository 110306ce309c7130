"""Passages, scores and budgets. Pure functions of text."""
