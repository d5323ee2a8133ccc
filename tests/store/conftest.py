from tests.store.postgres import postgres, url

__all__ = ["postgres", "url"]
