"""Classic games, each against an answer that comes from a formula or a few lines of arithmetic."""

from fractions import Fraction
from functools import cache
from itertools import product

import pytest

import gamec


def solve(text, **params):
    return gamec.compile(text, params=params).solve()


def test_two_finger_morra():
    # The table is ((2, -3), (-3, 4)), so the value is (2 * 4 - 9) / (2 + 4 + 3 + 3).
    solution = solve("""
        players Even, Odd
        both pick x, y from 1, 2
        if (x + y) mod 2 == 0: Odd pays x + y
        else: Even pays x + y
    """)
    assert solution.exact_value == Fraction(-1, 12)
    assert list(solution.at().exact_strategy("Even").values()) == [Fraction(7, 12), Fraction(5, 12)]


@pytest.mark.parametrize("stones", [19, 20, 21])
def test_whoever_faces_a_multiple_of_four_stones_loses(stones):
    game = """
        players Ann, Bob
        param stones = 21
        left, turn = stones, Ann
        while True:
            turn picks take from 1..3 where take <= left
            left -= take
            if left == 0: turn wins
            turn = other(turn)
    """
    assert solve(game, stones=stones).exact_value == (stones % 4 != 0)


@pytest.mark.parametrize("doors", [3, 4])
def test_monty_hall_against_a_hostile_host(doors):
    # Switching wins if the first guess was wrong and the second, among the doors that are left, is right.
    game = """
        players Guest, Host
        param doors = 3
        Host picks car from 1..doors seen by Host
        Guest picks guess from 1..doors
        Host picks open from 1..doors where open != car and open != guess
        Guest picks final from 1..doors where final != open
        if final == car: Guest wins
        else: Guest loses
    """
    assert solve(game, doors=doors).exact_value == Fraction(doors - 1, doors) / (doors - 2)


def test_inspection_game():
    # Dresher's recursion: each day is a two-by-two game whose cells are the values of the days after it.
    @cache
    def value(days, patrols):
        if patrols >= days:
            return Fraction(0)
        if patrols == 0:
            return Fraction(-1)
        spent, kept = value(days - 1, patrols - 1), value(days - 1, patrols)
        return (kept + spent) / (2 + kept - spent)

    solution = solve("""
        players Customs, Smuggler
        patrols = 2
        for day in 1..6:
            together:
                Customs picks watch from patrol, rest where watch == rest or patrols > 0
                Smuggler picks act from cross, wait
            if act == cross:
                Smuggler pays 1 if watch == patrol else -1
                stop
            if watch == patrol: patrols -= 1
    """)
    assert solution.exact_value == value(6, 2)


def test_guessing_two_hidden_dice():
    game = """
        chance picks red from 1..6 seen by nobody
        chance picks blue from 1..6 seen by nobody
        reveal max(red, blue) to P1
        P1 picks guess from 2..12
        P2 pays guess == red + blue
    """
    rolls = [(max(dice), sum(dice)) for dice in product(range(1, 7), repeat=2)]
    best = sum(max(rolls.count((shown, guess)) for guess in range(2, 13)) for shown in range(1, 7))
    assert solve(game).exact_value == Fraction(best, 36)


def test_battle_of_the_sexes():
    solution = solve("""
        table:
        Ann\\Bob   opera   football
        opera     (3, 2)  (0, 0)
        football  (0, 0)  (2, 3)
        players Ann, Bob
    """)
    payoffs = sorted((each.exact_payoffs["Ann"], each.exact_payoffs["Bob"]) for each in solution.equilibria)
    assert payoffs == [(Fraction(6, 5), Fraction(6, 5)), (2, 3), (3, 2)]
