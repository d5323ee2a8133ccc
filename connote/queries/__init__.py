"""Each query's options, limits and reply. HTTP and the command line are made from these declarations.

Nothing here imports NumPy, so that the command line starts at once. The arithmetic is in `connote.parts`.
"""
