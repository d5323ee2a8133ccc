"""What reviewers praise and complain about: the stored counts, and the answers made from them."""
