"""What the couriers' route planner asks us."""

from collections import Counter


def load_by_size(db, site):
    """For each door size, the share of the site's doors that hold a parcel."""
    doors = db.doors.where(site=site.id, out_of_order=False)
    taken = {parcel.door for parcel in db.parcels.where(site=site.id, state__in=("waiting", "to_return"))}
    total = Counter(door.size for door in doors)
    used = Counter(door.size for door in doors if door.id in taken)
    return {size: used[size] / total[size] for size in total}


def can_take(db, site, size):
    return load_by_size(db, site).get(size, 1) < 1
