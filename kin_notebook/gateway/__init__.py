"""The team service that holds provider keys."""
