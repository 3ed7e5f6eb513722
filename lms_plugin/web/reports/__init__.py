"""A teacher's reports on a student, a class and several classes."""
