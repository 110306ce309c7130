"""All that a gateway keeps. Nothing is cached, so a command's change counts at once in the running service."""

from pathlib import Path

from kin_notebook.gateway.database import Database
from kin_notebook.gateway.devices import Devices
from kin_notebook.gateway.operators import Operator
from kin_notebook.gateway.provider_keys import ProviderKeys


class Store:
    def __init__(self, folder: Path, *, create: bool = True) -> None:
        self.folder = folder
        self._database = Database(folder, create=create)
        self.keys = ProviderKeys(self._database)
        self.devices = Devices(self._database)
        self.operator = Operator(self._database)

    def close(self) -> None:
        self._database.close()
