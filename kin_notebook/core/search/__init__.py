"""Provider descriptors, routes and strategies."""
