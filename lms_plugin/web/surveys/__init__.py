"""Surveys: a student answers at launch, and a teacher writes, schedules and reads them."""
