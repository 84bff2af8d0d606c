"""How far an answer has got. The values are stored in the gradebook, so they never change."""

from enum import StrEnum


class State(StrEnum):
    CORRECT = "correct"
    NOT_YET = "not yet"  # attempted, and wrong on at least one case
    NOT_ATTEMPTED = "not attempted"
    WRITTEN = "written"  # prose, which a person marks
    UNDECIDED = "undecided"  # the grader can't tell, so a person must look
