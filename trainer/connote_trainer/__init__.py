"""The offline side: reading reviews, fitting embeddings and analysing them."""
