import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ReinsError } from "../core/errors";
import { PACKAGE_ROOT } from "../platform/package-root";

export const migrationsOf = (dialect: "sqlite" | "postgresql"): string =>
  join(PACKAGE_ROOT, "prisma/migrations", dialect);

/** The migration scripts after the first `applied`. */
export function scriptsAfter(applied: number, folder: string): string[] {
  const names = readdirSync(folder).sort();
  if (applied > names.length) {
    throw new ReinsError(
      "conflict",
      "This data was written by a newer release of Reins. Upgrade Reins, or restore an older backup.",
    );
  }
  return names.slice(applied).map((name) => readFileSync(join(folder, name), "utf8"));
}
