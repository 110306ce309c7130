"""The kin-notebook command."""
