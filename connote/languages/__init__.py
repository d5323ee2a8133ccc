"""What is particular to a language. A model has one profile, named by its `language` setting."""

from connote.languages.choice import choose_profile
from connote.languages.profile import NO_PROFILE, Profile, profile_of, profiles

__all__ = ["NO_PROFILE", "Profile", "choose_profile", "profile_of", "profiles"]
