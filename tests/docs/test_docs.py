"""Every example in the README and the docs is run.

- A `game` block that begins `# NAME.game` is saved under that name, beside a copy of examples/. Each must check.
- In a `console` block, each `$ gamec …` is followed by lines that must appear in its output, in order. `...` stands
  for anything.
- A `python` block is a doctest if it has `>>>`, and else is executed. A page's blocks share their names.
"""

import doctest
import re
import shlex
import shutil

import pytest

import gamec as library
from tests.support import EXAMPLES, ROOT, gamec

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def run_game(text, _names):
    if named := re.match(r"# (\S+\.(?:game|csv))\n", text):
        with open(named[1], "w", encoding="utf-8") as file:
            file.write(text if named[1].endswith(".game") else text[named.end() :])
    if not named or named[1].endswith(".game"):
        library.compile(text, base_dir=".").check()


def run_console(text, _names):
    for session in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        command, *expected = session.splitlines()
        program, *arguments = shlex.split(command, comments=True)
        assert program == "gamec"
        run = gamec(*arguments)
        assert run.status == 0 or any("error" in line or "pproximate" in line for line in expected), run.err
        lines = iter((run.err + run.out).splitlines())
        for line in filter(lambda line: line.strip() not in ("", "..."), expected):
            pattern = ".*".join(map(re.escape, line.rstrip().split("...")))
            assert any(re.fullmatch(pattern, found.rstrip()) for found in lines), (
                f"{command}: no {line!r} in\n{run.err}{run.out}"
            )


def run_python(text, names):
    if ">>>" not in text:
        exec(text, names)
        return
    test = doctest.DocTestParser().get_doctest(text, names, "page", None, 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    assert not runner.run(test, clear_globs=False).failed
    names.update(test.globs)


RUNNERS = {"game": run_game, "csv": run_game, "console": run_console, "python": run_python}


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(kind in RUNNERS for kind, _ in blocks(page))], ids=lambda page: page.name
)
def test_examples(page, tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "page"}
    for kind, text in blocks(page):
        if kind in RUNNERS and (kind != "csv" or text.startswith("# ")):
            RUNNERS[kind](text, names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_docstring_of_the_package():
    assert doctest.testmod(library) == (0, 3)
