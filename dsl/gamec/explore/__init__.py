"""Instructions to game arrays: play every move from every state, a frontier at a time."""
