import { allocate, close } from "./holds.js";

// The only scheduled job. A hold that is still waiting is never touched, however old it is.
export async function nightly(db, now) {
  for (const hold of await db.holds.all({ state: "set aside", collectBy: { before: now } })) {
    await close(db, hold);
    await allocate(db, await db.copies.get(hold.copyId), now);
  }
}
