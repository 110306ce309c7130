"""The client of a team gateway, and the protocol that both ends share."""
