import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import gamec
from tests.support import EXAMPLES, GLICO, python_output


def code_of(call):
    with pytest.raises(gamec.GameError) as caught:
        call()
    return caught.value.diagnostics[0].code


def test_glico(capfd):
    solution = gamec.compile(GLICO).solve()
    assert (solution.value, solution.exact_value, solution.status, solution.solver) == (0, 0, "optimal", "highs")
    assert solution.at().exact_strategy("P1") == {"R": Fraction(8, 17), "S": Fraction(5, 17), "P": Fraction(4, 17)}
    assert solution.at().duals == pytest.approx({"R": 8 / 17, "S": 5 / 17, "P": 4 / 17})
    assert capfd.readouterr() == ("", "")


def test_every_public_name_exists():
    assert all(getattr(gamec, name) for name in gamec.__all__)
    assert not hasattr(gamec, "nonsense")


@pytest.mark.parametrize("given", [0.1, "0.1", "10%", "1/10", Fraction(1, 10), np.float64(0.1), np.float32(0.1)])
def test_a_parameter_is_exact_however_it_is_given(given):
    game = gamec.compile("param p = 1; P2 pays 3 * p", params={"p": given})
    assert game.solve().exact_value == Fraction(3, 10)


def test_parameters_of_other_kinds():
    text = "moves a, b; param best = a; param t = (1, 2); P1 picks x; P2 pays sum(t) * (x == best)"
    game = gamec.compile(text, params={"best": "B", "t": [3, 4]})
    assert game.params == {"best": "b", "t": (3, 4)}
    assert game.solve().at().strategy() == {"a": 0, "b": 1}
    assert game.with_params({"t": "1, 1"}).solve().value == 2


@pytest.mark.parametrize(
    ("params", "code"),
    [
        ({"q": 1}, "unknown-param"),
        ({"p": "1 +"}, "bad-value"),
        ({"p": float("nan")}, "bad-value"),
        ({"p": "x"}, "bad-value"),
    ],
)
def test_wrong_parameters(params, code):
    assert code_of(lambda: gamec.compile("param p = 1; P2 pays p", params=params)) == code


@pytest.mark.parametrize(
    "matrix",
    [
        [[4, 1], [1, 2]],
        np.array([[4.0, 1], [1, 2]]),
        [["4", "1"], [Fraction(1), "4/2"]],
        pd.DataFrame([[4, 1], [1, 2]], index=["a", "b"], columns=["c", "d"]),
    ],
)
def test_from_matrix(matrix):
    assert gamec.from_matrix(matrix).solve().exact_value == Fraction(7, 4)


def test_from_matrix_with_names_and_with_pairs():
    pennies = gamec.from_matrix([[1, -1], [-1, 1]], rows=["H", "T"], columns=["H", "T"])
    assert pennies.solve().at().strategy("P2") == {"H": 0.5, "T": 0.5}
    assert len(gamec.from_matrix([[(0, 0), (7, 2)], [(2, 7), (6, 6)]]).solve().equilibria) == 3


@pytest.mark.parametrize(
    "arguments",
    [
        {"matrix": []},
        {"matrix": [[1, 2], [3]]},
        {"matrix": [[1, None]]},
        {"matrix": np.array([[1, np.nan]])},
        {"matrix": "text"},
        {"matrix": [[1, 2]], "columns": ["a"]},
        {"matrix": [[1, 2]], "columns": ["a", "A"]},
        {"matrix": [[1]], "rows": ["\x1b[2J"]},
    ],
)
def test_wrong_matrices(arguments):
    assert code_of(lambda: gamec.from_matrix(**arguments)) == "bad-table"


def test_a_given_table_replaces_a_file_and_is_matched_by_name():
    frame = pd.DataFrame([[1, 5], [7, 2]], index=["a", "b"], columns=["b", "a"])
    for key in ("W", "w.csv"):
        game = gamec.compile('table W from "w.csv"\nP2 pays W(a, a) + 10 * W(b, a)', tables={key: frame})
        assert game.solve().value == 25
    assert code_of(lambda: gamec.compile(GLICO, tables={"W": frame})) == "unknown-table"


def test_compile_reads_only_within_its_folder(tmp_path):
    (inside := tmp_path / "inside").mkdir()
    for folder in (tmp_path, inside):
        (folder / "t.csv").write_text("4,1\n1,2\n")
    (inside / "link.csv").symlink_to(tmp_path / "t.csv")
    assert gamec.compile('table from "t.csv"', base_dir=inside).solve().value == 1.75
    assert code_of(lambda: gamec.compile(f'table from "{tmp_path}/t.csv"')) == "file-not-allowed"
    for path in ("../t.csv", tmp_path / "t.csv", "link.csv"):
        assert code_of(lambda path=path: gamec.compile(f'table from "{path}"', base_dir=inside)) == "file-not-allowed"


def test_a_game_is_pickled_with_its_tables(tmp_path):
    (tmp_path / "t.csv").write_text("4,1\n1,2\n")
    (tmp_path / "g.game").write_text('table from "t.csv"')
    stored = pickle.dumps(gamec.load(tmp_path / "g.game"))
    (tmp_path / "t.csv").unlink()
    assert pickle.loads(stored).solve().value == 1.75


def test_an_error_has_its_place():
    with pytest.raises(gamec.GameError) as caught:
        gamec.compile("both pick x, y from 1..2\nP2 pays x + z + w")
    assert [(each.line, each.column) for each in caught.value.diagnostics] == [(2, 13), (2, 17)]


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"solver": "cplex"}, "missing-backend"),
        ({"solver": object()}, "missing-backend"),
        ({"tolerance": -1}, "bad-option"),
        ({"time_limit": "soon"}, "bad-option"),
        ({"concept": "pareto"}, "bad-option"),
        ({"player": "Zed"}, "unknown-player"),
        ({"ban": "S"}, "bad-option"),
        ({"ban": "P1: 7"}, "bad-move"),
        ({"ban": "P1: R, P, S"}, "no-legal-move"),
    ],
)
def test_wrong_options(options, code):
    assert code_of(lambda: gamec.compile(GLICO).solve(**options)) == code


@pytest.mark.parametrize("ban", ["P1: S", ["p1:s"], {"P1": ["S"]}, {"P1": "S"}])
def test_ban(ban):
    assert gamec.compile(GLICO).solve(ban=ban).exact_value == Fraction(-40, 17)


def test_progress_is_reported_by_phase_and_can_cancel():
    game, phases = gamec.load(EXAMPLES / "glico_stairs.game"), []
    game.solve(progress=lambda phase, done, total: phases.append(phase))
    assert list(dict.fromkeys(phases))[:2] == ["exploring", "solving"]

    def cancel(*_):
        raise LookupError("enough")

    with pytest.raises(LookupError, match="enough"):
        game.solve(progress=cancel)


def test_no_time_gives_bounds_that_still_hold():
    game = gamec.load(EXAMPLES / "glico_stairs.game")
    for explored in (False, True):
        solution = game.solve(time_limit=0)
        assert solution.status == "approximate"
        assert solution.bounds[0] <= 0.5 <= solution.bounds[1]
        assert bool(solution.to_dict()["decisions"]) == explored
        game.check()


def test_eight_threads_agree_with_one():
    files = ("glico_handicap", "double_scissors", "kuhn", "chicken", "standoff", "baseball")
    jobs = [(file, solver) for file in files for solver in ("auto", "glpk")] * 2
    alone = {job: gamec.load(EXAMPLES / f"{job[0]}.game").solve(job[1]).to_dict() for job in set(jobs)}
    shared = {file: gamec.load(EXAMPLES / f"{file}.game") for file in files}
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(lambda job: shared[job[0]].solve(job[1]).to_dict(), jobs))
    assert together == [alone[job] for job in jobs]


def test_the_library_changes_no_global_state():
    script = f"""
import os, random, sys, numpy
def state(): return dict(os.environ), sys.getrecursionlimit(), numpy.geterr(), random.getstate(), sys.stdout
before = state()
import gamec
gamec.compile({GLICO!r}).solve().to_dict()
assert state() == before
"""
    assert python_output(script) == ""


def test_a_files_name_is_not_taken_for_a_game():
    with pytest.raises(gamec.GameError, match=r"Use `gamec\.load`"):
        gamec.compile("games/pig.game")


def test_the_opening_strategy_and_a_pure_opponent():
    game = gamec.compile(GLICO)
    assert game.solve().strategy("P2") == pytest.approx({"R": 8 / 17, "S": 5 / 17, "P": 4 / 17})
    assert gamec.respond(game, "P2: r").value == 5


def test_a_saved_frames_header_draws_a_warning(tmp_path):
    pd.DataFrame([[1, -1], [-1, 1]]).to_csv(tmp_path / "t.csv", index=False)
    assert [warning.code for warning in gamec.load(tmp_path / "t.csv").warnings] == ["doubtful-header"]


def test_arguments_of_the_wrong_type():
    assert code_of(lambda: gamec.load(None)) == code_of(lambda: gamec.compile(None)) == "bad-argument-type"
