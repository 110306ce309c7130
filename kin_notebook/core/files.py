"""Writing a file so that a crash or a full disk leaves the old one whole."""

import os
from pathlib import Path


def write_atomically(path: Path, data: bytes, *, mode: int = 0o666, sync: bool = False) -> None:
    draft = path.with_name(f"{os.urandom(8).hex()}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            if sync:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
