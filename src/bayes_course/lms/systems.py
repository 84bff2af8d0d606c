"""Where a submission or a grade sheet came from."""

from enum import StrEnum


class System(StrEnum):
    """An LMS, or the lack of one. The values are stored in classroom/, so they never change."""

    BLACKBOARD = "blackboard"
    BRIGHTSPACE = "brightspace"
    CANVAS = "canvas"
    MOODLE = "moodle"
    FOLDER = "folder"  # a submission in a folder that is named after the student
    FILE = "file"  # a submission in a file that is named after the student
    PLAIN = "plain"  # a grade sheet that the instructor made


WITHOUT_LMS = (System.FOLDER, System.FILE)
