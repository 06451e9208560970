"""Cabinets send every typed code here, and open the door that we name."""

from lockers import settings


def door_for(db, site, code, now):
    if site.paused_until and now < site.paused_until:
        return None
    parcel = db.parcels.first(site=site.id, state="waiting", code_hash=db.keyed_hash(site.id, code))
    if parcel is None:
        site.update(wrong_codes=site.wrong_codes + 1)
        if site.wrong_codes >= settings.WRONG_CODES_ALLOWED:
            site.update(wrong_codes=0, paused_until=now + settings.KEYPAD_PAUSE)
        return None
    site.update(wrong_codes=0)
    parcel.update(state="collected")
    return parcel.door
