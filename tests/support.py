"""Run the command as users do, or within this process where that is all a test needs."""

import contextlib
import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import pytest

from gamec.cli import app

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
COMMAND = [sys.executable, "-m", "gamec"]
GLICO = "R beats S for 4; P beats R for 5; S beats P for 8"


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def gamec(*arguments, stdin=""):
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    given = io.TextIOWrapper(io.BytesIO(stdin.encode()), "utf-8")
    with (
        mock.patch.multiple(sys, argv=["gamec", *map(str, arguments)], stdin=given),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        pytest.raises(SystemExit) as exit,
    ):
        app.run()
    return Run(exit.value.code, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())


def gamec_process(*arguments, **environment):
    done = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, env=os.environ | environment)
    return Run(done.returncode, done.stdout.decode(), done.stderr.decode())


def require(program):
    if not shutil.which(program):
        (pytest.fail if os.environ.get("GAMEC_REQUIRE_TOOLS") else pytest.skip)(f"{program} is not installed")
