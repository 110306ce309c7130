import pytest

from tests.browser.lab import open_lab
from tests.support.harbour import install_plugin


@pytest.fixture(scope="module")  # while Playwright is open, no other test can start an event loop
def running_lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    with open_lab(folder, environment=install_plugin(folder / "plugin")) as lab:
        yield lab


@pytest.fixture
def lab(running_lab):
    """JupyterLab with no notebook open, for a user with no keys or settings."""
    yield running_lab
    running_lab.close_notebooks()
    for path in running_lab.server.home.iterdir():
        path.unlink()
