import { close, place } from "./holds.js";

export function mount(app, db) {
  async function ownHold(request, response, next) {
    request.hold = await db.holds.first({ id: request.params.id, readerId: request.reader.id });
    return request.hold ? next() : response.sendStatus(404);
  }

  app.post("/titles/:id/holds", async (request, response) => {
    response.json(await place(db, request.reader, request.params.id, new Date()));
  });
  app.delete("/holds/:id", ownHold, async (request, response) => {
    await close(db, request.hold);
    response.sendStatus(204);
  });
}
