"""`python -m connote`, and so `torchrun ... -m connote train`, is the `connote` command."""

from connote_app.cli import main

if __name__ == "__main__":  # The server's workers import this module again.
    main()
