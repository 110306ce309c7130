"""Settings, credentials and the host's bounds."""
