"""Small random games in which play can stall."""

from fractions import Fraction

from tests.solvers.stages.builder import HALF, LOSS, TIE, WIN, cell, from_tables, go

CHANCES = (HALF, Fraction(1, 3), Fraction(1, 10), Fraction(3, 4))


def endless_game(rng, exact=True, chances=CHANCES, scale=1):
    """A game scored by wins, and its tables by node. Over half its cells go on without any chance of stopping."""
    count = rng.randint(2, 6)

    def outcome(node):
        return rng.choices([WIN, LOSS, TIE, go(node), go(rng.randint(1, count))], [4, 4, 1, 3, 10])[0]

    def random_cell(node):
        parts = [(outcome(node), 1)]
        if rng.random() < 0.25:
            chance = rng.choice(chances)
            parts = [(outcome(node), chance), (outcome(node), 1 - chance)]
        # Opposite payments in one cell would need `gross`, so a win and a loss together become their average.
        payment = sum(chance * pay for (pay, _), chance in parts)
        return cell(scale * payment, *((to, chance) for (_, onward), chance in parts for to, _ in onward))

    def random_table(node):
        if rng.random() < 0.05:
            return [[go(node)]]  # a trap
        rows, columns = rng.choice([(1, 2), (2, 1), (2, 2), (2, 2), (2, 2), (2, 3), (3, 2), (3, 3)])
        return [[random_cell(node) for _ in range(columns)] for _ in range(rows)]

    start = cell(0, *((node, Fraction(1, count)) for node in range(1, count + 1)))
    tables = [[[start]], *(random_table(node) for node in range(1, count + 1))]
    return from_tables(tables, exact), tables
