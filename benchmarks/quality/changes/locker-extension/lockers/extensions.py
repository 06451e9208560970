import hashlib
import secrets
from datetime import timedelta

from lockers import outbox
from lockers.routing import load_by_size

EXTENSION = timedelta(hours=48)


class RefusedError(Exception):
    pass


def new_token(parcel):
    token = secrets.token_urlsafe(16)
    parcel.update(token_hash=hashlib.sha256(token.encode()).hexdigest())
    return token


def extend(db, token, now):
    found = db.parcels.get(token_hash=hashlib.sha256(token.encode()).hexdigest())
    site = db.sites.get(found.site)
    with db.parcels.locked(found.id) as parcel:
        if parcel.state != "waiting" or parcel.extended_at is not None:
            raise RefusedError("This parcel cannot be extended.")
        if load_by_size(db, site)[db.doors.get(parcel.door).size] > 0.85:
            raise RefusedError("This site is too full. Your deadline stays as it was.")
        parcel.update(deadline=parcel.deadline + EXTENSION, extended_at=now, reminded=False)
        outbox.queue(db, site, parcel.recipient, f"Collect by {parcel.deadline.astimezone(site.zone):%A %H:%M}.", now)
    return parcel.deadline
