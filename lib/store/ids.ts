import { randomBytes } from "node:crypto";

/** Sorts by time. */
export const newId = (): string => Date.now().toString(36).padStart(9, "0") + randomBytes(8).toString("hex");
