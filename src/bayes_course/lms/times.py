"""Parse dates and times, in the forms that people and LMSs write them."""

import re
import warnings
from datetime import datetime

from dateutil import parser

from ..course import CourseError


def parse(text: str) -> datetime:
    """The time in `text`, with its zone if any. Raises CourseError if it is ambiguous."""
    # Blackboard writes 2027-03-01-17-00-00, and Brightspace writes 12:05 PM as 1205 PM.
    text = re.sub(r"^(\d{4}-\d\d-\d\d)-(\d\d)-(\d\d)-(\d\d)$", r"\1 \2:\3:\4", text.strip())
    text = re.sub(r"(?<=\d{4} )(\d{1,2})(\d\d)(?=\s*[AP]M$|$)", r"\1:\2", text)
    starts_with_year = re.match(r"\d{4}\D", text)
    day_first = [False] if starts_with_year else [False, True]
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", parser.UnknownTimezoneWarning)
            # Two different defaults show up any part that the text leaves out.
            readings = {
                parser.parse(text, dayfirst=first, default=default)
                for first in day_first
                for default in (datetime(2000, 1, 1, 0), datetime(2001, 3, 2, 1))
            }
    except (ValueError, OverflowError, Warning) as error:
        raise CourseError(f"{text!r} is not a date and time: write 2027-03-01 17:00") from error
    if len(readings) > 1:
        raise CourseError(f"{text!r} is incomplete or ambiguous: write it like 2027-03-01 17:00")
    return readings.pop()
