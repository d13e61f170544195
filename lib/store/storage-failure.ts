import { messageOf, Refusal } from "../core/refusal";

export function storageFailure(error: unknown): Refusal {
  const cause = /SQLITE_FULL|disk is full|ENOSPC/.test(messageOf(error))
    ? "the disk is full. Free some space; nothing stored earlier is harmed"
    : messageOf(error).trim().split("\n").at(-1);
  return new Refusal("storage_failed", `Reins could not write to its database: ${cause}.`);
}
