"""The front ends: HTTP service, explorer page and command line."""
