"""What every operation runs under."""

from dataclasses import dataclass, field

from kin_notebook.core.settings.schema import Settings
from kin_notebook.core.store.recorder import Recorder


@dataclass(frozen=True, slots=True)
class Runtime:
    settings: Settings = field(default_factory=Settings)
    recorder: Recorder = field(default_factory=Recorder)
