import secrets

from lockers import outbox, settings


def deposit(db, site, door, recipient, now):
    code = "".join(secrets.choice("0123456789") for _ in range(settings.CODE_DIGITS))
    parcel = db.parcels.insert(site=site.id, door=door.id, recipient=recipient, state="waiting", reminded=False)
    parcel.update(deadline=now + settings.HOLD, code_hash=db.keyed_hash(site.id, code))
    outbox.queue(db, site, recipient, f"Your parcel is at {site.name}. Code: {code}", now)
    return parcel


def sweep(db, now):
    """Runs every five minutes."""
    for found in db.parcels.where(state="waiting", deadline__lt=now + settings.REMIND_BEFORE):
        with db.parcels.locked(found.id) as parcel:
            if parcel.state != "waiting":
                continue
            if parcel.deadline <= now:
                parcel.update(state="to_return")
            elif not parcel.reminded and parcel.deadline - now <= settings.REMIND_BEFORE:
                outbox.queue(db, db.sites.get(parcel.site), parcel.recipient, "One day left to collect.", now)
                parcel.update(reminded=True)
