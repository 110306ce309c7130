"""Rebuilds the HTML model from a corpus folder: `python -m training CORPUS`."""
