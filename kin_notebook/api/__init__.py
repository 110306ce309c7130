"""The public, synchronous functions and what they return."""
