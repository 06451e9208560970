import { addDays } from "./dates.js";

const LONGEST_PAUSE_DAYS = 90;
const MOST_PAUSES = 2;

export function pause(db, hold, until, now) {
  if (until <= now || until > addDays(now, LONGEST_PAUSE_DAYS)) {
    throw new RangeError("Choose a date in the next 90 days");
  }
  return db.withTitleLock(hold.titleId, async (tx) => {
    const current = await tx.holds.get(hold.id);
    if (current.state !== "waiting") throw new RangeError("This hold cannot be paused");
    const pauses = current.pauses ?? 0;
    if (pauses >= MOST_PAUSES) throw new RangeError("This hold has been paused too often");
    await tx.holds.update(hold.id, { pausedUntil: until, pauses: pauses + 1 });
    await tx.totals.increment({ month: now.toISOString().slice(0, 7), branchId: hold.branchId, kind: "pause" });
  });
}

export function endPause(db, hold) {
  return db.withTitleLock(hold.titleId, (tx) => tx.holds.update(hold.id, { pausedUntil: null }));
}
