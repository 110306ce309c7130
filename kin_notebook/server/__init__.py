"""The Jupyter Server routes behind the sidebar."""


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": "kin_notebook.server.extension"}]
