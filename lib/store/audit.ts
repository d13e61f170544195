import type { Actor } from "../core/events";
import { isObject, stringifyJson } from "../core/json";
import type { Database } from "./database";
import { newId } from "./ids";

const TARGETS = ["agent", "name", "id", "connection"];

/** Only these fields are kept, since the rest of a request may hold a secret. */
const DETAILS = [...TARGETS, "to", "role", "version", "revision", "days", "deleted", "decision", "tool", "edited"];

/** Notes who did what. `sources` are the request and its answer, of which the first to have a field supplies it. */
export async function recordAction(db: Database, by: Actor, action: string, ...sources: unknown[]): Promise<void> {
  const fields = Object.assign({}, ...sources.filter(isObject).reverse());
  const details = Object.fromEntries(DETAILS.map((field) => [field, fields[field]]));
  const target = TARGETS.map((field) => fields[field]).find((value) => typeof value === "string");
  await db.auditEntry.createMany({
    data: {
      id: newId(),
      at: new Date(),
      actor: by.name,
      actorId: by.id,
      action,
      target,
      details: stringifyJson(details),
    },
  });
}
