"""Django admin. Importing a module registers its pages."""

from speaking.admin import learning, records, surveys

__all__ = ["learning", "records", "surveys"]
