"""How far the term rankings can be trusted."""
