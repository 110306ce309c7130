"""A whole provider plugin. It needs a key, and makes its 25 results up."""

from kin_notebook.plugin import Field, Hit, Provider, Results


def search(query, count, offset, session):
    if session.values["api_key"] == "a-refused-key":
        raise session.bad_key()
    if query == "crash":
        raise RuntimeError(f"while using {session.values['api_key']}")
    hits = [Hit(f"https://tiny.example.org/{n}", f"{query} {n}") for n in range(offset, min(offset + count, 25))]
    return Results(hits, more=offset + count < 25)


PROVIDER = Provider(id="tiny", label="Tiny", search=search, fields=[Field("api_key", "API key")], max_results=4)
