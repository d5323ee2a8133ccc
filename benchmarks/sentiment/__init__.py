"""The scorer beside its peers."""
