"""The address policy, the pinned transport, redirects and limits."""
