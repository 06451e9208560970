import { addDays } from "./dates.js";
import { notify } from "./notices.js";
import { policy } from "./policy.js";

export async function place(db, reader, titleId, now) {
  if ((await db.holds.count({ readerId: reader.id })) >= policy.maxOpenHolds) {
    throw new RangeError("Too many holds");
  }
  return db.holds.insert({ readerId: reader.id, titleId, state: "waiting", placedAt: now });
}

export function allocate(db, copy, now) {
  return db.withTitleLock(copy.titleId, async (tx) => {
    const queue = await tx.holds.all({ titleId: copy.titleId, state: "waiting" }, { orderBy: "placedAt" });
    const hold = queue.find(({ pausedUntil }) => !pausedUntil || pausedUntil <= now);
    if (!hold) return tx.copies.update(copy.id, { place: "open shelf" });
    await tx.holds.update(hold.id, { state: "set aside", copyId: copy.id, collectBy: addDays(now, policy.shelfDays) });
    await tx.copies.update(copy.id, { place: "hold shelf" });
    return notify(tx, hold.readerId, "hold-ready", { titleId: copy.titleId });
  });
}

// For a hold that is collected, cancelled or missed.
export function close(db, hold) {
  return db.holds.delete(hold.id);
}
