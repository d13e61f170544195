import { z } from "zod";

/** An origin goes into a Content-Security-Policy header, so it must have no separator and no wildcard. */
const ORIGIN = /^https?:\/\/[a-z\d.-]+(:\d+)?\/$/;

const origin = z
  .string()
  .trim()
  .max(300)
  .refine(
    (text) => URL.canParse(text) && ORIGIN.test(new URL(text).href),
    "Expected a site's address with no path or wildcard, such as https://www.example.com",
  )
  .overwrite((text) => (URL.canParse(text) ? new URL(text).origin : text));

export const chatLinkSchema = z.strictObject({
  origins: z.array(origin).max(20).default([]).describe("The sites that may show the chat in a frame."),
  signInRequired: z.boolean().default(false).describe("Admits only visitors with a user token from the host site."),
  messageLength: z.int().min(1).max(100_000).default(2000).describe("In characters."),
  messagesPerMinute: z.int().positive().default(10).describe("From one IP address. Decisions count too."),
  messagesPerDay: z.int().positive().default(500),
  tokensPerDay: z.int().positive().default(2_000_000),
  dollarsPerDay: z.number().positive().default(5).describe("Counts only runs whose models have prices."),
  runsAtOnce: z
    .int()
    .positive()
    .default(5)
    .describe("Runs that are already under way can go past the daily token or dollar limit."),
});

export type ChatLink = z.infer<typeof chatLinkSchema>;
