"""Speech with no set text: `listen` finds its words, and `delivery` marks how they were said."""

from assessment.free_speech.listening import SpokenWord, Talk, listen
from assessment.free_speech.marking import Delivery, delivery

__all__ = ["Delivery", "SpokenWord", "Talk", "delivery", "listen"]
