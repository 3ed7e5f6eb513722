"""Turns the dates that she said into days of the calendar, and keeps a stay's two ends in order."""

from dataclasses import replace
from datetime import date, timedelta

from assessment.dialogue.lines import Line
from assessment.dialogue.memory import Memory
from assessment.dialogue.slots import Slot
from assessment.dialogue.task import RolePlay
from assessment.dialogue.values.dates import Length, When

LONGEST_NIGHTS = 180
"""An end that is further off was meant for the same year, and so comes before the start."""


class Diary:
    """Writes into the memory. `problem` is what the clerk should say about a date she refused."""

    def __init__(self, task: RolePlay, memory: Memory) -> None:
        self.memory, self.today = memory, task.today
        stay = task.scenario.stay
        self.first = stay[0] if stay else None
        self.last = stay[1] if stay else None
        self.problem: Line | None = None

    def day_of(self, slot: Slot | None) -> date | None:
        value = self.memory.values.get(slot.name) if slot else None
        return date.fromisoformat(str(value)) if value else None

    def note(self, slot: Slot, when: When, end: When | None) -> None:
        """`end` is the end of the stay, if she gave it in the same turn."""
        now = self.day_of(slot)
        if not when.is_whole:
            if not (now and when.month):
                self.memory.parts[slot.name] = when.fields
                return
            self._move_end_too(slot, now, when.month)
            when = replace(when, day=now.day)
        when = When(**(self.memory.parts.pop(slot.name, {}) | when.fields))
        if slot == self.last:
            self._note_end(slot, when)
        elif day := self._with_month(slot, when, end).first_from(self.today, self.today):
            self._note_start(slot, day)
        else:
            self.problem = Line.NO_SUCH_DATE

    def _move_end_too(self, slot: Slot, now: date, month: int) -> None:
        """ "Not June, July" moves the whole stay."""
        end = self.day_of(self.last)
        if slot == self.first and end and month != now.month:
            self.memory.nights = (end - now).days

    def _with_month(self, slot: Slot, when: When, end: When | None) -> When:
        """A day alone is in the month of the stay's end, or of the date that it corrects."""
        if not when.day or when.month:
            return when
        now, last = self.day_of(slot), self.day_of(self.last)
        if slot == self.first and not (end and end.month) and last and not now:
            end = When(last.day, last.month)
        if slot == self.first and end and end.month and end.day:
            return replace(when, month=(end.month - 1 - (0 < end.day <= when.day)) % 12 + 1)
        if now and (now.replace(day=1) > self.today or when.day >= self.today.day):
            return replace(when, month=now.month)
        return when

    def _note_start(self, slot: Slot, day: date) -> None:
        memory, was_unset = self.memory, slot.name not in self.memory.values
        memory.values[slot.name] = day.isoformat()
        if slot != self.first or not self.last:
            return
        end = self.day_of(self.last)
        memory.values.pop(self.last.name, None)
        if memory.nights:
            memory.values[self.last.name] = (day + timedelta(memory.nights)).isoformat()
        elif end:
            problem = self.problem
            self._note_end(
                self.last, When(**memory.until) if was_unset else When(end.day, end.month)
            )
            self.problem = problem

    def _note_end(self, slot: Slot, when: When) -> None:
        start = self.day_of(self.first)
        day = when.first_from(start + timedelta(1) if start else self.today, self.today)
        if day is None:
            self.problem = Line.NO_SUCH_DATE
        elif start and not 0 < (day - start).days <= LONGEST_NIGHTS:
            self.problem = Line.TOO_EARLY
        else:
            if self.first and not start and self.memory.nights:
                self.memory.values[self.first.name] = (
                    day - timedelta(self.memory.nights)
                ).isoformat()
            self.memory.values[slot.name] = day.isoformat()
            self.memory.nights, self.memory.until = None, when.fields

    def note_length(self, length: Length) -> None:
        start, end = self.day_of(self.first), self.day_of(self.last)
        now = (end - start).days if start and end else self.memory.nights or 0
        nights = length.nights + now * length.relative
        if not (self.first and self.last and 0 < nights <= LONGEST_NIGHTS):
            self.problem = Line.TOO_LONG
            return
        self.memory.nights = nights
        if start:
            self.memory.values[self.last.name] = (start + timedelta(nights)).isoformat()
        elif end:
            self.memory.values[self.first.name] = (end - timedelta(nights)).isoformat()
