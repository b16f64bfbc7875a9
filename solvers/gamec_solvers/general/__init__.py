"""One simultaneous round with a payoff for each player: Nash and correlated equilibria, and commitment."""
