"""An earlier model as the prior of a new one: `--from`."""
