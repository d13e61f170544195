import { messageOf, Refusal } from "../core/refusal";

export const isDiskFull = (error: unknown): boolean => /SQLITE_FULL|disk is full|ENOSPC/.test(messageOf(error));

export const causeOf = (error: unknown): string | undefined =>
  isDiskFull(error)
    ? "the disk is full. Free some space; nothing stored earlier is harmed"
    : messageOf(error).trim().split("\n").at(-1);

export const storageFailure = (error: unknown): Refusal =>
  new Refusal("storage_failed", `Reins could not write to its database: ${causeOf(error)}.`);
