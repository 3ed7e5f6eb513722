"""A teacher's marking queue, and her review of one take."""
