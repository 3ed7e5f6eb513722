"""Open answers: their card, sheet and feedback, and learning from a teacher's marks."""
