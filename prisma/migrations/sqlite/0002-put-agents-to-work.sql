-- AlterTable
ALTER TABLE "ApiKey" ADD COLUMN "agentId" TEXT;

-- CreateTable
CREATE TABLE "Version" (
    "agentId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "snapshot" TEXT NOT NULL,
    "withdrawn" BOOLEAN NOT NULL DEFAULT false,
    "by" TEXT NOT NULL,
    "note" TEXT,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "profile" TEXT NOT NULL,
    "source" TEXT NOT NULL,

    PRIMARY KEY ("agentId", "number")
);

-- CreateTable
CREATE TABLE "ChatLink" (
    "agentId" TEXT NOT NULL PRIMARY KEY,
    "token" TEXT NOT NULL,
    "spec" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "Trigger" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "agentId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "spec" TEXT NOT NULL,
    "dueAt" DATETIME,
    "last" TEXT,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- CreateTable
CREATE TABLE "Receipt" (
    "key" TEXT NOT NULL PRIMARY KEY,
    "fingerprint" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- CreateTable
CREATE TABLE "Notice" (
    "runId" TEXT NOT NULL,
    "seq" INTEGER NOT NULL,
    "scheduled" BOOLEAN NOT NULL DEFAULT false,
    "expiresAt" DATETIME,
    "dueAt" DATETIME,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "problem" TEXT,

    PRIMARY KEY ("runId", "seq"),
    CONSTRAINT "Notice_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Counter" (
    "key" TEXT NOT NULL PRIMARY KEY,
    "used" REAL NOT NULL,
    "expiresAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "AuditEntry" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "at" DATETIME NOT NULL,
    "actor" TEXT NOT NULL,
    "actorId" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "target" TEXT,
    "details" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "Invitation" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "hash" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "note" TEXT,
    "userId" TEXT,
    "by" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" DATETIME NOT NULL
);

-- RedefineTables
PRAGMA defer_foreign_keys=ON;
PRAGMA foreign_keys=OFF;
CREATE TABLE "new_Run" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "agent" TEXT NOT NULL,
    "snapshot" TEXT NOT NULL,
    "version" INTEGER,
    "kind" TEXT NOT NULL,
    "via" TEXT,
    "startedBy" TEXT,
    "conversation" TEXT NOT NULL,
    "turn" INTEGER NOT NULL DEFAULT 0,
    "parent" TEXT,
    "status" TEXT NOT NULL,
    "error" TEXT,
    "steps" INTEGER NOT NULL,
    "errors" INTEGER NOT NULL,
    "tokens" INTEGER NOT NULL,
    "cost" REAL,
    "workedMs" REAL NOT NULL,
    "createdAt" DATETIME NOT NULL,
    "slot" INTEGER NOT NULL,
    "callerTokens" TEXT,
    "input" TEXT NOT NULL,
    "outcome" TEXT,
    "text" TEXT NOT NULL,
    CONSTRAINT "Run_parent_fkey" FOREIGN KEY ("parent") REFERENCES "Run" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);
INSERT INTO "new_Run" ("agent", "callerTokens", "conversation", "cost", "createdAt", "error", "errors", "id", "input", "kind", "outcome", "parent", "slot", "status", "steps", "text", "tokens", "snapshot", "workedMs", "turn") SELECT "agent", "callerTokens", "conversation", "cost", "createdAt", "error", "errors", "id", "input", "kind", "outcome", "parent", "slot", "status", "steps", "text", "tokens", "version", "workedMs", ROW_NUMBER() OVER (PARTITION BY "conversation" ORDER BY "id") - 1 FROM "Run";
DROP TABLE "Run";
ALTER TABLE "new_Run" RENAME TO "Run";
CREATE INDEX "Run_createdAt_idx" ON "Run"("createdAt");
CREATE INDEX "Run_agent_createdAt_idx" ON "Run"("agent", "createdAt");
CREATE INDEX "Run_status_createdAt_idx" ON "Run"("status", "createdAt");
CREATE INDEX "Run_startedBy_createdAt_idx" ON "Run"("startedBy", "createdAt");
CREATE INDEX "Run_createdAt_error_idx" ON "Run"("createdAt", "error") WHERE "error" IS NOT NULL;
CREATE INDEX "Run_parent_idx" ON "Run"("parent") WHERE "parent" IS NOT NULL;
CREATE UNIQUE INDEX "Run_conversation_turn_key" ON "Run"("conversation", "turn");
CREATE TABLE "new_ToolUse" (
    "runId" TEXT NOT NULL,
    "tool" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL,
    "slot" INTEGER NOT NULL,
    "calls" INTEGER NOT NULL,
    "errors" INTEGER NOT NULL,
    "ms" REAL NOT NULL,

    PRIMARY KEY ("runId", "tool"),
    CONSTRAINT "ToolUse_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);
INSERT INTO "new_ToolUse" ("calls", "errors", "ms", "runId", "slot", "tool", "createdAt") SELECT "calls", "errors", "ms", "runId", "slot", "tool", (SELECT "createdAt" FROM "Run" WHERE "id" = "runId") FROM "ToolUse";
DROP TABLE "ToolUse";
ALTER TABLE "new_ToolUse" RENAME TO "ToolUse";
CREATE INDEX "ToolUse_tool_createdAt_idx" ON "ToolUse"("tool", "createdAt");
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

-- CreateIndex
CREATE UNIQUE INDEX "ChatLink_token_key" ON "ChatLink"("token");

-- CreateIndex
CREATE INDEX "Trigger_dueAt_idx" ON "Trigger"("dueAt");

-- CreateIndex
CREATE UNIQUE INDEX "Trigger_agentId_name_key" ON "Trigger"("agentId", "name");

-- CreateIndex
CREATE INDEX "Receipt_createdAt_idx" ON "Receipt"("createdAt");

-- CreateIndex
CREATE INDEX "Notice_scheduled_runId_seq_idx" ON "Notice"("scheduled", "runId", "seq");

-- CreateIndex
CREATE INDEX "Notice_dueAt_idx" ON "Notice"("dueAt");

-- CreateIndex
CREATE INDEX "Notice_expiresAt_idx" ON "Notice"("expiresAt");

-- CreateIndex
CREATE INDEX "AuditEntry_actorId_id_idx" ON "AuditEntry"("actorId", "id");

-- CreateIndex
CREATE INDEX "AuditEntry_action_id_idx" ON "AuditEntry"("action", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Invitation_hash_key" ON "Invitation"("hash");
-- The questions that are open already.
INSERT INTO "Notice" ("runId", "seq")
SELECT "runId", "seq" + asked.key FROM "EventBatch" JOIN "Run" ON "Run"."id" = "runId", json_each("events") AS asked
WHERE "status" = 'waiting' AND "Run"."parent" IS NULL AND json_extract(asked.value, '$.type') = 'confirmation-asked';

-- Samples are known by their ids.
UPDATE "Definition" SET "id" = 'sample-' || "id"
WHERE "id" IN (SELECT value FROM json_each((SELECT "value" FROM "Setting" WHERE "key" = 'samples')));

-- A test no longer names runs to continue.
UPDATE "Test" SET "spec" = json_remove("spec", '$.after');
