export const policy = Object.freeze({
  loanDays: 21,
  shelfDays: 7,
  maxOpenHolds: 15,
  maxRenewals: 3,
});
