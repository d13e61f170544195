// These are not in definitions/, so that a page can use them without loading zod.

export const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"] as const;

export const usuallyHasBody = (method: string): boolean => ["POST", "PUT", "PATCH"].includes(method);

export const FORM_TYPE = "application/x-www-form-urlencoded";
export const MULTIPART_TYPE = "multipart/form-data";
export const isJsonType = (mediaType: string): boolean => /[/+]json\b/i.test(mediaType);

/** The address of a local MCP server is `stdio:` followed by its name in the operator's config file. */
export const STDIO = "stdio:";
