"""Topics, trends and polarity."""
