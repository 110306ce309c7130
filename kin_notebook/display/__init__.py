"""The one place where web text becomes HTML, terminal text or model text."""
