"""The operations: fetch, batch, crawl, context, citations and sources."""
