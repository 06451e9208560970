export async function notify(db, readerId, template, values) {
  const { contactBy } = await db.readers.get(readerId); // "email", "text" or "none"
  if (contactBy === "none") return;
  await db.outbox.insert({ readerId, medium: contactBy, template, values });
}
