import { z } from "zod";
import { plainMessage } from "../invalid-input";
import { isObject, type Json, type JsonObject } from "../json/json";
import { LIMITS } from "../limits";

// Set here, because all code that validates input imports this file.
z.config({ customError: plainMessage });

export const name = z
  .string()
  .min(1, "A name is needed")
  .max(LIMITS.nameLength)
  .regex(/^[^/\\\p{Cc}\p{Cs}]*$/u, "A name cannot hold slashes or control characters")
  .refine((text) => text === text.trim(), "A name cannot start or end with a space")
  .refine((text) => text !== "." && text !== "..", "A name cannot be only dots")
  .normalize();

export const tags = z.array(z.string().trim().min(1).max(LIMITS.nameLength).normalize()).max(1000);

export const message = z.string().max(LIMITS.inputLength).regex(/\S/, "The message is empty");

// These values were already parsed from JSON, so zod does not need to walk or copy them.
export const json = z.custom<Json>((value) => value !== undefined, "A value is needed");
export const jsonObject = z.custom<JsonObject>(isObject, "Expected a JSON object").meta({ type: "object" });

export const headerName = z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, "Not a valid header name");

/** Trimmed, because a pasted key often ends with a line break, which is not allowed in a header. */
export const secret = z.string().trim().max(16_384);

export const httpUrl = z
  .url({ protocol: /^https?$/, error: "Expected an address that starts with http:// or https://", abort: true })
  .refine((text) => {
    const { username, password } = new URL(text);
    return !username && !password;
  }, "Put the user name and password under authentication, where they are encrypted, not in the address")
  .refine(
    (text) => !/[?#]/.test(text),
    "Leave out the part from ? or # on. A key that goes in the query belongs under authentication",
  );

/** Not a `name`, because identity providers use slashes, commas and colons in the names of groups. */
export const groupName = z
  .string()
  .trim()
  .normalize()
  .regex(/^[^\p{Cc}\p{Cs}]{1,500}$/u, "Expected 1 to 500 characters on one line");
