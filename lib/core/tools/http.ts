// Apart from the definitions, so that a page can use these without loading zod.

export const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"] as const;

export const usuallyHasBody = (method: string): boolean => ["POST", "PUT", "PATCH"].includes(method);

export const FORM_TYPE = "application/x-www-form-urlencoded";
export const MULTIPART_TYPE = "multipart/form-data";
export const isJsonType = (mediaType: string): boolean => /[/+]json\b/i.test(mediaType);

/** An MCP server that the operator's config file starts has the address `stdio:` and its name there. */
export const STDIO = "stdio:";
