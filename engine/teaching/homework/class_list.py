"""A class list, as a registrar, Moodle or Canvas gives it, or as someone types it."""

from typing import NamedTuple


class Student(NamedTuple):
    name: str
    id: str
