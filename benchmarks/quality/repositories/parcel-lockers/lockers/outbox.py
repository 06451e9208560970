from datetime import datetime, timedelta

from lockers import settings


def queue(db, site, recipient, text, now):
    db.outbox.insert(recipient=recipient, text=text, send_at=_after_night(now.astimezone(site.zone)))


def _after_night(local):
    starts, ends = settings.NIGHT
    if ends <= local.time() < starts:
        return local
    day = local.date() + timedelta(days=local.time() >= starts)
    return datetime.combine(day, ends, local.tzinfo)
