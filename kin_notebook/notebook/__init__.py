"""The magics and the settings panel."""
