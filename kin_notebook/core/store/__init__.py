"""Recordings, and the kernel's private stores."""
