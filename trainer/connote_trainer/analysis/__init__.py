"""What is worked out after the fit: the served vectors, the term rankings and `p_common`."""
