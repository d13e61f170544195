// Input fields that the channels share with the REST operations.

import { z } from "zod";
import { isTimeZone } from "../engine/prompt/clock";

export const conversationId = z.string().regex(/^[^\p{Cc}\p{Cs}]{1,200}$/u, "Expected 1 to 200 characters on one line");

export const timeZone = z
  .string()
  .refine(isTimeZone, "Not a time zone such as Europe/Berlin")
  .default(Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC")
  .describe("The user's. By default the server's.");
