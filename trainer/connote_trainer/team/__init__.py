"""Spreads work over threads and processes. Only `connote_trainer.team.distributed` needs torch."""

from connote_trainer.team.ranks import Ranks, Replica
from connote_trainer.team.threads import Team

__all__ = ["Ranks", "Replica", "Team"]
