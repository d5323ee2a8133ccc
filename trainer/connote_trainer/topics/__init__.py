"""Finds the things that each domain's reviewers judge, and counts what they say of them."""
