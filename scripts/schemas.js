// Derives each database's Prisma schema from prisma/schema.prisma.

export const DIALECTS = ["sqlite", "postgresql"];

export const schemaFor = (dialect, schema) =>
  dialect === "sqlite"
    ? schema
    : schema
        .replace('provider = "sqlite"', `provider = "${dialect}"`)
        .replace("../lib/generated/prisma", `./${dialect}`);
