import os
import subprocess

import pytest

from tests.page.dom import Dom
from tests.support import require

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--enable-logging=stderr",
]


@pytest.fixture
def browse(tmp_path):
    """Opens a page from a file, and gives the document once its scripts have run."""
    chromium = require("chromium", "chromium-browser")
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []

    def browse(page, fragment="", then=""):
        """`then` is a script that acts as the reader would."""
        path = tmp_path / "page.html"
        path.write_text(page.replace("</body>", f"<script>{then}</script></body>"), "utf-8")
        profile = f"--user-data-dir={tmp_path / 'profile'}"
        command = [chromium, *FLAGS, *as_root, profile, "--dump-dom", f"{path.as_uri()}#{fragment}"]
        run = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60, check=True)
        assert [line for line in run.stderr.splitlines() if ":CONSOLE" in line] == []
        return Dom(run.stdout)

    return browse
