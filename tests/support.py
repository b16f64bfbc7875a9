"""What tests share: the examples, the programs that they need, and ways to run the command and Python."""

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

from gamec import load
from gamec.cli import app

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
COMMAND = [sys.executable, "-m", "gamec"]
GLICO = "R beats S for 4; P beats R for 5; S beats P for 8"
TOOLS_REQUIRED = bool(os.environ.get("GAMEC_REQUIRE_TOOLS"))  # then a missing program fails a test, not skips it


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def example(name, **params):
    return load(EXAMPLES / f"{name}.game", params=params)


def gamec(*arguments, stdin=""):
    """Run the command within this process, where that is all a test needs."""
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
    """Run the command as users do."""
    done = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, env=os.environ | environment)
    return Run(done.returncode, done.stdout.decode(), done.stderr.decode())


def python_output(script):
    """What a script prints in a fresh interpreter, where it must succeed."""
    return subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True).stdout


def require(*names):
    """The path of a program that has one of these names."""
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        (pytest.fail if TOOLS_REQUIRED else pytest.skip)(f"{names[0]} is not installed")
    return path


def needs(program):
    """As `require`, but a mark, for one parameter of a test."""
    return pytest.mark.skipif(not (TOOLS_REQUIRED or shutil.which(program)), reason=f"{program} is not installed")
