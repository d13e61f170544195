-- RedefineTables
PRAGMA defer_foreign_keys=ON;
PRAGMA foreign_keys=OFF;
CREATE TABLE "new_Evaluation" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "agent" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL,
    "passed" INTEGER NOT NULL,
    "total" INTEGER NOT NULL,
    "aliveUntil" DATETIME,
    "stopAsked" BOOLEAN NOT NULL DEFAULT false,
    "data" TEXT NOT NULL
);
INSERT INTO "new_Evaluation" ("agent", "createdAt", "data", "id", "kind", "passed", "total") SELECT "agent", "createdAt", "data", "id", "kind", "passed", "total" FROM "Evaluation";
DROP TABLE "Evaluation";
ALTER TABLE "new_Evaluation" RENAME TO "Evaluation";
CREATE INDEX "Evaluation_agent_kind_id_idx" ON "Evaluation"("agent", "kind", "id");
PRAGMA foreign_keys=ON;
PRAGMA defer_foreign_keys=OFF;
