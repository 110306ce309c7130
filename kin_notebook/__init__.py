"""Web research in Jupyter that a colleague can re-run and check."""
