"""The quality of word and text vectors, beside gensim's and fastText's."""
