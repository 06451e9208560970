import { addDays } from "./dates.js";
import { policy } from "./policy.js";

export async function renew(db, loan, now) {
  if (loan.renewals >= policy.maxRenewals) throw new RangeError("No renewals left");
  if (await db.holds.count({ titleId: loan.titleId, state: "waiting" })) {
    throw new RangeError("Another reader is waiting");
  }
  return db.loans.update(loan.id, { due: addDays(now, policy.loanDays), renewals: loan.renewals + 1 });
}
