// npm run migration -- NAME
// Writes each database's SQL that takes the last migrated schema to prisma/schema.prisma, without Prisma's native engine.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { PrismaLibSql } from "@prisma/adapter-libsql";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import * as bindings from "@prisma/schema-engine-wasm/schema_engine_bg";
import { DIALECTS, schemaFor } from "./schemas.js";

const SCHEMA = "prisma/schema.prisma";
const MIGRATED = "prisma/migrations/migrated.prisma.txt";

const [name] = process.argv.slice(2);
if (!name) throw new Error("Name the migration: npm run migration -- add-something");

const wasm = readFileSync("node_modules/@prisma/schema-engine-wasm/schema_engine_bg.wasm");
const { instance } = await WebAssembly.instantiate(wasm, { "./schema_engine_bg.js": bindings });
bindings.__wbg_set_wasm(instance.exports);

const adapter = bindMigrationAwareSqlAdapterFactory(new PrismaLibSql({ url: ":memory:" }));
const engine = await bindings.SchemaEngine.new(
  { datamodels: [[SCHEMA, readFileSync(SCHEMA, "utf8")]] },
  () => {},
  adapter,
);

for (const dialect of DIALECTS) {
  const folder = `prisma/migrations/${dialect}`;
  mkdirSync(folder, { recursive: true });
  const earlier = readdirSync(folder).length;
  const target = (path) => ({
    tag: "schemaDatamodel",
    files: [{ path: SCHEMA, content: schemaFor(dialect, readFileSync(path, "utf8")) }],
  });
  const { stdout } = await engine.diff({
    from: earlier > 0 ? target(MIGRATED) : { tag: "empty" },
    to: target(SCHEMA),
    script: true,
    exitCode: false,
    filters: { externalTables: [], externalEnums: [] },
  });
  const file = `${folder}/${String(earlier + 1).padStart(4, "0")}-${name}.sql`;
  writeFileSync(file, stdout);
  console.log(`Wrote ${file}`);
}
copyFileSync(SCHEMA, MIGRATED);
