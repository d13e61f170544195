// The one schema, as each database needs it.

export const DIALECTS = ["sqlite", "postgresql"];

export const schemaFor = (dialect, schema) =>
  dialect === "sqlite"
    ? schema
    : schema
        .replace('provider = "sqlite"', `provider = "${dialect}"`)
        .replace("../lib/generated/prisma", `./${dialect}`);
