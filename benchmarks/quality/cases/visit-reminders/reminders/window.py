"""When a reminder may be sent. Every datetime here carries its zone."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

OPENS = time(9, 0)
CLOSES = time(20, 0)


@dataclass(frozen=True)
class Visit:
    starts_at: datetime
    clinic_zone: str


def window(visit: Visit) -> tuple[datetime, datetime]:
    """The first moment for sending, and the moment at which the message expires."""
    zone = ZoneInfo(visit.clinic_zone)
    day_before = visit.starts_at.astimezone(zone).date() - timedelta(days=1)
    return datetime.combine(day_before, OPENS, zone), datetime.combine(day_before, CLOSES, zone)


def may_send(visit: Visit, now: datetime) -> bool:
    opens, closes = window(visit)
    return opens <= now < closes
