"""A real Jupyter server on loopback, with its own settings and folders."""

import contextlib
import os
import secrets
import socket
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import httpx2

BASE_URL = "/user/ada/"  # as under JupyterHub, so that every test also tests a base URL
FENCE = Path(__file__).resolve().parent / "fence"
_START_SECONDS = 120


@dataclass
class Server:
    url: str
    token: str
    root: Path  # where its notebooks are
    home: Path  # KIN_HOME, for the server and its kernels
    log: Path


@contextlib.contextmanager
def run_server(folder: Path, module="jupyterlab", options=(), environment=None):
    """Keeps everything in `folder`. No key of this process is handed on, unless `environment` has it.

    The server and its kernels reach only loopback, unless `environment` sets another PYTHONPATH.
    """
    root, home, log, token = folder / "notebooks", folder / "kin-home", folder / "server.log", secrets.token_hex()
    for each in (root, home):
        each.mkdir(parents=True, exist_ok=True)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("KIN_") and not name.upper().endswith(("_API_KEY", "_ENGINE_ID", "_PROXY"))
    }
    own = {name: str(folder / name.lower()) for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")}
    own |= {"KIN_HOME": str(home), "JUPYTER_TOKEN": token, "PYTHONPATH": str(FENCE)}
    command = [sys.executable, "-m", module, "--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    command += ["--port-retries=0", f"--ServerApp.base_url={BASE_URL}", f"--ServerApp.root_dir={root}", *options]
    with log.open("w") as output:
        process = subprocess.Popen(
            command, cwd=root, env=inherited | own | (environment or {}), stdout=output, stderr=output
        )
    try:
        server = Server(f"http://127.0.0.1:{port}{BASE_URL}", token, root, home, log)
        _wait_until_up(server, process)
        yield server
    finally:
        process.terminate()
        try:
            process.wait(20)
        finally:
            process.kill()


def _wait_until_up(server, process):
    deadline = time.monotonic() + _START_SECONDS
    with httpx2.Client(trust_env=False) as client:
        while time.monotonic() < deadline:
            with contextlib.suppress(httpx2.TransportError):
                client.get(f"{server.url}api")
                return
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(0.05)
                break
    raise RuntimeError(f"Jupyter did not start:\n{server.log.read_text()}")
