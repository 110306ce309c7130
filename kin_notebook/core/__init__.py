"""The retrieval library: async, with no IPython, widgets or pandas."""
