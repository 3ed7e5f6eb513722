"""Celery tasks. Importing a module registers its own."""

from speaking.tasks import learning, surveys, worker

__all__ = ["learning", "surveys", "worker"]
