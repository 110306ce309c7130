"""The tool set for models, and its MCP server."""
