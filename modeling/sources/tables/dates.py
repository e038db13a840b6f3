"""Dates in the spellings that people and programs write."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from modeling.errors import CourtspaceError
from modeling.sources.tables.cells import labels, per_value

PLAIN_DATES = [
    *(f"%Y{mark}%m{mark}%d" for mark in ("-", "/", ".", "")),
    *(f"%d{mark}%{month}{mark}%{year}" for mark in " -" for month in "bB" for year in "Yy"),
    *(f"%{month} %d %Y" for month in "bB"),
]
MONTH_FIRST = [f"%m{mark}%d{mark}%{year}" for mark in "/-." for year in "Yy"]
DAY_FIRST = [f"%d{mark}%m{mark}%{year}" for mark in "/-." for year in "Yy"]
TIME_AND_ZONE = (
    r"(?i)(?:T|\s)(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::\d\d(?:[.,]\d+)?)?\s*(?P<half>[ap]m)?\s*"
    r"(?P<utc>Z|UTC|GMT)?\s*(?:(?P<sign>[+-])(?P<zone_hours>1[0-4]|0?\d):?(?P<zone_minutes>\d\d)?)?(?:\s*UTC)?$"
)
UTC_HEADING = r"(?i)utc|gmt"
TIP_OFF_HEADING = r"(?i)start.?time|commence|tip|kick.?off|scheduled"


def dates(column: pd.Series) -> np.ndarray:
    """Days, and NaT where a cell holds none. A time is dropped; one with a zone gives the day in US Eastern."""
    heading = str(column.name)

    def convert(text: pd.Series) -> pd.Series:
        usual = pd.to_datetime(text, format="%Y-%m-%d", errors="coerce")
        if usual.dt.year.between(1900, 2100)[:-1].all():
            return usual.astype("datetime64[us]")
        days, times = _written_days(text, heading), _zoned_times(text, heading)
        if _only_stamps(text, times, heading):
            return days
        instants = (days + pd.to_timedelta(times.minutes - times.offset, unit="min")).dt.tz_localize("UTC")
        eastern = instants.dt.tz_convert("America/New_York").dt.tz_localize(None).dt.normalize()
        return eastern.fillna(days).astype("datetime64[us]")

    return per_value(column, convert)


def has_midnight_stamps(column: pd.Series) -> bool:
    """Whether `dates` takes the column's times with a zone for plain dates."""
    text, heading = labels(column).drop_duplicates(), str(column.name)
    return _only_stamps(text, _zoned_times(text, heading), heading)


def in_the_future(days: pd.Series) -> pd.Series:
    """Tomorrow is allowed for, since it has begun in other time zones."""
    return days > pd.Timestamp.now().normalize() + pd.Timedelta(days=1)


def _zoned_times(text: pd.Series, heading: str) -> pd.DataFrame:
    """For the cells that have a time in a known zone: its `minutes` after midnight, and the zone's `offset`."""
    parts = text.str.extract(TIME_AND_ZONE).dropna(subset="hour")
    if not re.search(UTC_HEADING, heading):
        parts = parts[parts.utc.notna() | parts.sign.notna()]
    clock = parts[["hour", "minute", "zone_hours", "zone_minutes"]].astype(float).fillna(0)
    afternoon = parts.half.str.lower() == "pm"
    hours = clock.hour.mask(parts.half.notna(), clock.hour % 12 + np.where(afternoon, 12, 0))
    offset = np.where(parts.sign == "-", -1, 1) * (60 * clock.zone_hours + clock.zone_minutes)
    return pd.DataFrame({"minutes": 60 * hours + clock.minute, "offset": offset})


def _only_stamps(text: pd.Series, times: pd.DataFrame, heading: str) -> bool:
    """Programs write a plain date as midnight in some zone, but midnight in UTC is also a common tip-off.

    They are tip-offs if another row has another time, if the heading says so, or if they are written as ESPN's are.
    """
    if times.empty or (times.minutes != 0).any():
        return False
    return not re.search(TIP_OFF_HEADING, heading) and not text.str.endswith("T00:00Z").any()


def _written_days(text: pd.Series, heading: str) -> pd.Series:
    days = text.str.replace(r"(?i)(T|,?\s+)\d{1,2}:\d\d.*$|^(mon|tue|wed|thu|fri|sat|sun)[a-z]*", "", regex=True)
    days = days.str.replace(r"(\d)(st|nd|rd|th)\b", r"\1", regex=True)
    days = days.str.replace(r"[,\s]+", " ", regex=True).str.strip()
    serial = pd.to_numeric(days.str.extract(r"^([1-5]\d{4})(?:[.,]\d+)?$")[0])  # a spreadsheet's day number
    plain = _first_reading(days, PLAIN_DATES).fillna(pd.to_datetime(serial, unit="D", origin="1899-12-30"))
    return plain.fillna(_numeric_dates(days[plain.isna()], heading))


def _first_reading(days: pd.Series, spellings: Iterable[str]) -> pd.Series:
    read = pd.Series(pd.NaT, days.index, "datetime64[us]")
    for spelling in spellings:
        if (rest := days[read.isna() & (days != "")]).size:
            found = pd.to_datetime(rest, format=spelling, errors="coerce")
            read = read.fillna(found[found.dt.year.between(1900, 2100)])
    return read


def _numeric_dates(days: pd.Series, heading: str) -> pd.Series:
    """In the one order of day and month that fits them all."""
    month_first, day_first = _first_reading(days, MONTH_FIRST), _first_reading(days, DAY_FIRST)
    only_month_first = days[month_first.notna() & day_first.isna()]
    only_day_first = days[day_first.notna() & month_first.isna()]
    if only_month_first.size and only_day_first.size:
        raise CourtspaceError(
            f"day and month change places in {heading} ('{only_month_first.iloc[0]}' and "
            f"'{only_day_first.iloc[0]}'). Write dates like 2025-01-31"
        )
    doubtful = days[month_first.notna() & (month_first != day_first)]
    if doubtful.size and not only_month_first.size and not only_day_first.size:
        raise CourtspaceError(
            f"day and month cannot be told apart in {heading} ('{doubtful.iloc[0]}'). Write dates like 2025-01-31"
        )
    return month_first if only_month_first.size else day_first
