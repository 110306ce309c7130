"""All that a provider plugin needs. docs/providers.md shows a whole one."""

from kin_notebook.core.search.descriptor import Field, Hit, Provider, ProviderError, Results, Source
from kin_notebook.core.search.session import Session

__all__ = ["Field", "Hit", "Provider", "ProviderError", "Results", "Session", "Source"]
