"""Suggests key points for the teacher to edit."""

import re


def suggest_key_points(text: str, count: int = 6) -> tuple[str, ...]:
    return tuple(re.split(r"(?<=[.!?])\s+", text.strip())[:count])
