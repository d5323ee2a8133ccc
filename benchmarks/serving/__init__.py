"""The HTTP routes: their speed beside the peers, and the memory and start of a server."""
