-- CreateTable
CREATE TABLE "OpenAiHistory" (
    "key" TEXT NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "OpenAiHistory_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "ShownApproval" (
    "runId" TEXT NOT NULL,
    "seq" INTEGER NOT NULL,
    "actorId" TEXT NOT NULL,

    CONSTRAINT "ShownApproval_pkey" PRIMARY KEY ("runId","seq","actorId")
);

-- CreateTable
CREATE TABLE "OutboxMessage" (
    "id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "payload" TEXT NOT NULL,
    "runId" TEXT,
    "dueAt" TIMESTAMP(3) NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "problem" TEXT,

    CONSTRAINT "OutboxMessage_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Job" (
    "id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "agentId" TEXT,
    "rowCount" INTEGER NOT NULL,
    "concurrency" INTEGER NOT NULL,
    "stopRequested" BOOLEAN NOT NULL DEFAULT false,
    "claimedBy" TEXT NOT NULL,
    "claimedUntil" TIMESTAMP(3) NOT NULL,
    "spec" TEXT NOT NULL,

    CONSTRAINT "Job_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "JobRow" (
    "jobId" TEXT NOT NULL,
    "index" INTEGER NOT NULL,
    "result" TEXT NOT NULL,

    CONSTRAINT "JobRow_pkey" PRIMARY KEY ("jobId","index")
);

-- CreateIndex
CREATE INDEX "OpenAiHistory_createdAt_idx" ON "OpenAiHistory"("createdAt");

-- CreateIndex
CREATE INDEX "OutboxMessage_dueAt_idx" ON "OutboxMessage"("dueAt");

-- CreateIndex
CREATE INDEX "OutboxMessage_runId_idx" ON "OutboxMessage"("runId");

-- AddForeignKey
ALTER TABLE "ShownApproval" ADD CONSTRAINT "ShownApproval_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "OutboxMessage" ADD CONSTRAINT "OutboxMessage_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "JobRow" ADD CONSTRAINT "JobRow_jobId_fkey" FOREIGN KEY ("jobId") REFERENCES "Job"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- Announcements that are still to be sent move to the outbox.
INSERT INTO "OutboxMessage" ("id", "kind", "payload", "runId", "dueAt", "attempts", "problem")
SELECT "runId" || '-' || "seq", 'approval-request', '{"run":"' || "runId" || '","seq":' || "seq" || '}', "runId", "dueAt", "attempts", "problem"
FROM "Notice" WHERE "dueAt" IS NOT NULL;

-- Keys are digests, so histories cannot be told from idempotency keys. Both are copied, and the extra rows expire in a week.
INSERT INTO "OpenAiHistory" ("key", "fingerprint", "runId", "createdAt")
SELECT "key", "fingerprint", "runId", "createdAt" FROM "Receipt" WHERE "fingerprint" <> "key";

-- DropIndex
DROP INDEX "Notice_dueAt_idx";

-- AlterTable
ALTER TABLE "Notice" DROP COLUMN "attempts",
DROP COLUMN "dueAt",
DROP COLUMN "problem";

-- AlterTable
ALTER TABLE "Evaluation" DROP COLUMN "aliveUntil",
DROP COLUMN "stopAsked";
