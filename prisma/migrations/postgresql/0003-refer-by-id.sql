-- DropIndex
DROP INDEX "Run_agent_createdAt_idx";

-- DropIndex
DROP INDEX "ToolUse_tool_createdAt_idx";

-- AlterTable
ALTER TABLE "Definition" ADD COLUMN     "formerNames" TEXT;

-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "agentId" TEXT,
ADD COLUMN     "unmetered" BOOLEAN;

-- AlterTable
ALTER TABLE "ToolUse" ADD COLUMN     "toolId" TEXT;

-- CreateTable
CREATE TABLE "Unused" (
    "id" TEXT NOT NULL,
    "since" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Unused_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Conversation" (
    "id" TEXT NOT NULL,
    "name" TEXT,
    "agentId" TEXT,
    "ownerId" TEXT,
    "via" TEXT,
    "context" TEXT,

    CONSTRAINT "Conversation_pkey" PRIMARY KEY ("id")
);

-- PostgreSQL cannot read JSON that holds a NUL or half of a surrogate pair, as a user's text may.
CREATE FUNCTION pg_temp.readable(text) RETURNS json LANGUAGE sql IMMUTABLE
AS $$ SELECT regexp_replace($1, '\\u(0000|d[89a-f]..)', '\\u0020', 'g')::json $$;

CREATE TEMPORARY TABLE "FrozenAgent" AS
SELECT "hash", pg_temp.readable("content") ->> 'agentId' AS "agentId" FROM "Snapshot";
CREATE TEMPORARY TABLE "FrozenTool" AS
SELECT "hash", tool ->> 'name' AS "name", tool ->> 'id' AS "id"
FROM "Snapshot", json_array_elements(pg_temp.readable("content") -> 'tools') tool;
CREATE INDEX "FrozenAgent_idx" ON "FrozenAgent"("hash");
CREATE INDEX "FrozenTool_idx" ON "FrozenTool"("hash", "name");

-- A snapshot knows the ids of the agent and the tools that a run had.
UPDATE "Run" SET "agentId" = frozen."agentId" FROM "FrozenAgent" frozen WHERE frozen."hash" = "Run"."snapshot";
UPDATE "ToolUse" SET "toolId" = (
    SELECT frozen."id" FROM "Run" JOIN "FrozenTool" frozen ON frozen."hash" = "Run"."snapshot"
    WHERE "Run"."id" = "ToolUse"."runId" AND frozen."name" = "ToolUse"."tool"
);
DROP TABLE "FrozenAgent";
DROP TABLE "FrozenTool";

-- A conversation belongs to whoever began it. Its id was chosen by them unless it is the id of its first run.
INSERT INTO "Conversation" ("id", "name", "agentId", "ownerId", "via")
SELECT "conversation", NULLIF("conversation", "id"), "agentId", "startedBy", "via" FROM "Run" first
WHERE "parent" IS NULL AND "turn" = (SELECT min("turn") FROM "Run" WHERE "conversation" = first."conversation");

-- It keeps the context of the latest turn that had one.
UPDATE "Conversation" SET "context" = (
    SELECT (pg_temp.readable("events") -> 0 -> 'context')::text FROM "Run" JOIN "EventBatch" ON "runId" = "Run"."id" AND "seq" = 0
    WHERE "conversation" = "Conversation"."id" AND "events" LIKE '%"context":{%' AND (pg_temp.readable("events") -> 0 -> 'context')::text IS NOT NULL
    ORDER BY "turn" DESC LIMIT 1
);

-- CreateIndex
CREATE INDEX "Conversation_name_idx" ON "Conversation"("name") WHERE ("name" IS NOT NULL);

-- CreateIndex
CREATE INDEX "Conversation_ownerId_agentId_id_idx" ON "Conversation"("ownerId", "agentId", "id") WHERE ("via" = 'chat');

-- CreateIndex
CREATE INDEX "Run_agentId_createdAt_idx" ON "Run"("agentId", "createdAt");

-- CreateIndex
CREATE INDEX "ToolUse_toolId_createdAt_idx" ON "ToolUse"("toolId", "createdAt");
