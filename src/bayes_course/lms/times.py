"""Parse dates and times, in the forms and languages that people and LMSs write them."""

import contextlib
import re
import warnings
from datetime import datetime
from functools import cache, lru_cache
from typing import Any

from dateutil import parser

from ..course import CourseError

_LONGEST = 100  # characters
_ISO = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d.*")


@lru_cache(maxsize=1024)
def parse(text: str) -> datetime:
    """The time in `text`, with its zone if any. Raises CourseError if it is ambiguous."""
    if _ISO.fullmatch(text):  # as we store them, and many times quicker
        with contextlib.suppress(ValueError):
            return datetime.fromisoformat(text)
    # Blackboard writes 2027-03-01-17-00-00, and Brightspace writes 12:05 PM as 1205 PM.
    text = re.sub(r"^(\d{4}-\d\d-\d\d)-(\d\d)-(\d\d)-(\d\d)$", r"\1 \2:\3:\4", text.strip())
    text = re.sub(r"(?<=\d{4} )(\d{1,2})(\d\d)(?=\s*[AP]M$|$)", r"\1:\2", text)
    try:
        readings = _in_english(text)
    except (ValueError, OverflowError) as error:
        if not (moment := _in_any_language(text)):
            raise CourseError(f"{text!r} is not a date and time: write 2027-03-01 17:00") from error
        return moment
    except Warning as error:
        raise CourseError(f"{text!r} has an unclear zone: write 2027-03-01 17:00+01:00") from error
    if len(readings) > 1:
        raise CourseError(f"{text!r} is incomplete or ambiguous: write it like 2027-03-01 17:00")
    return readings.pop()


def iso_or_blank(text: str) -> str:
    """The time in ISO format, or "" if it can't be read."""
    try:
        return parse(text).isoformat()
    except CourseError:
        return ""


def _in_english(text: str) -> set[datetime]:
    starts_with_year = re.match(r"\d{4}\D", text)
    day_first = [False] if starts_with_year else [False, True]
    with warnings.catch_warnings():
        warnings.simplefilter("error", parser.UnknownTimezoneWarning)
        # Two different defaults show up any part that the text leaves out.
        return {
            parser.parse(text, dayfirst=first, default=default)
            for first in day_first
            for default in (datetime(2000, 1, 1, 0), datetime(2001, 3, 2, 1))
        }


def _in_any_language(text: str) -> datetime | None:
    """Only a date in words is taken: 1/2/2027 could be either way round."""
    is_complete = re.search(r"\d{4}", text) and re.search(r"\d:\d\d", text)
    if not is_complete or re.search(r"\d[./-]\d+[./-]\d", text) or len(text) > _LONGEST:
        return None
    return _multilingual_parser().get_date_data(text).date_obj


@cache
def _multilingual_parser() -> Any:
    """One for all dates, since it tries the language of the last one first."""
    from dateparser.date import DateDataParser

    return DateDataParser(settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]})
