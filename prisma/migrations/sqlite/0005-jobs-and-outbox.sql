-- CreateTable
CREATE TABLE "OpenAiHistory" (
    "key" TEXT NOT NULL PRIMARY KEY,
    "fingerprint" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- CreateTable
CREATE TABLE "ShownApproval" (
    "runId" TEXT NOT NULL,
    "seq" INTEGER NOT NULL,
    "actorId" TEXT NOT NULL,

    PRIMARY KEY ("runId", "seq", "actorId"),
    CONSTRAINT "ShownApproval_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "OutboxMessage" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "kind" TEXT NOT NULL,
    "payload" TEXT NOT NULL,
    "runId" TEXT,
    "dueAt" DATETIME NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "problem" TEXT,
    CONSTRAINT "OutboxMessage_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Job" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "kind" TEXT NOT NULL,
    "agentId" TEXT,
    "rowCount" INTEGER NOT NULL,
    "concurrency" INTEGER NOT NULL,
    "stopRequested" BOOLEAN NOT NULL DEFAULT false,
    "claimedBy" TEXT NOT NULL,
    "claimedUntil" DATETIME NOT NULL,
    "spec" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "JobRow" (
    "jobId" TEXT NOT NULL,
    "index" INTEGER NOT NULL,
    "result" TEXT NOT NULL,

    PRIMARY KEY ("jobId", "index"),
    CONSTRAINT "JobRow_jobId_fkey" FOREIGN KEY ("jobId") REFERENCES "Job" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- Announcements that are still to be sent move to the outbox.
INSERT INTO "OutboxMessage" ("id", "kind", "payload", "runId", "dueAt", "attempts", "problem")
SELECT "runId" || '-' || "seq", 'approval-request', '{"run":"' || "runId" || '","seq":' || "seq" || '}', "runId", "dueAt", "attempts", "problem"
FROM "Notice" WHERE "dueAt" IS NOT NULL;

-- Keys are digests, so histories cannot be told from idempotency keys. Both are copied, and the extra rows expire in a week.
INSERT INTO "OpenAiHistory" ("key", "fingerprint", "runId", "createdAt")
SELECT "key", "fingerprint", "runId", "createdAt" FROM "Receipt" WHERE "fingerprint" <> "key";

-- RedefineTables
PRAGMA defer_foreign_keys=ON;
PRAGMA foreign_keys=OFF;
CREATE TABLE "new_Notice" (
    "runId" TEXT NOT NULL,
    "seq" INTEGER NOT NULL,
    "scheduled" BOOLEAN NOT NULL DEFAULT false,
    "expiresAt" DATETIME,

    PRIMARY KEY ("runId", "seq"),
    CONSTRAINT "Notice_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);
INSERT INTO "new_Notice" ("expiresAt", "runId", "scheduled", "seq") SELECT "expiresAt", "runId", "scheduled", "seq" FROM "Notice";
DROP TABLE "Notice";
ALTER TABLE "new_Notice" RENAME TO "Notice";
CREATE INDEX "Notice_scheduled_runId_seq_idx" ON "Notice"("scheduled", "runId", "seq");
CREATE INDEX "Notice_expiresAt_idx" ON "Notice"("expiresAt");
CREATE TABLE "new_Evaluation" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "agent" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL,
    "passed" INTEGER NOT NULL,
    "total" INTEGER NOT NULL,
    "data" TEXT NOT NULL
);
INSERT INTO "new_Evaluation" ("agent", "createdAt", "data", "id", "kind", "passed", "total") SELECT "agent", "createdAt", "data", "id", "kind", "passed", "total" FROM "Evaluation";
DROP TABLE "Evaluation";
ALTER TABLE "new_Evaluation" RENAME TO "Evaluation";
CREATE INDEX "Evaluation_agent_kind_id_idx" ON "Evaluation"("agent", "kind", "id");
PRAGMA foreign_keys=ON;
PRAGMA defer_foreign_keys=OFF;

-- CreateIndex
CREATE INDEX "OpenAiHistory_createdAt_idx" ON "OpenAiHistory"("createdAt");

-- CreateIndex
CREATE INDEX "OutboxMessage_dueAt_idx" ON "OutboxMessage"("dueAt");

-- CreateIndex
CREATE INDEX "OutboxMessage_runId_idx" ON "OutboxMessage"("runId");
