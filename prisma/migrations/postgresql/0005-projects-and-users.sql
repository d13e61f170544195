CREATE TABLE "Project" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,

    CONSTRAINT "Project_pkey" PRIMARY KEY ("id")
);

CREATE TABLE "Membership" (
    "projectId" TEXT NOT NULL,
    "member" TEXT NOT NULL,
    "role" TEXT NOT NULL,

    CONSTRAINT "Membership_pkey" PRIMARY KEY ("projectId","member")
);
ALTER TABLE "Membership" ADD CONSTRAINT "Membership_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "Definition" ADD COLUMN "projectId" TEXT NOT NULL DEFAULT 'first';
ALTER TABLE "Definition" ADD COLUMN "sharing" TEXT;
ALTER TABLE "Run" ADD COLUMN "projectId" TEXT NOT NULL DEFAULT 'first';
ALTER TABLE "Run" ADD COLUMN "userIssuer" TEXT;
ALTER TABLE "Run" ADD COLUMN "userId" TEXT;
ALTER TABLE "Conversation" ADD COLUMN "userIssuer" TEXT;
ALTER TABLE "Conversation" ADD COLUMN "userId" TEXT;
ALTER TABLE "ApiKey" ADD COLUMN "projectId" TEXT NOT NULL DEFAULT 'first';
ALTER TABLE "Invitation" ADD COLUMN "projectId" TEXT NOT NULL DEFAULT 'first';
ALTER TABLE "AuditEntry" ADD COLUMN "projectId" TEXT;
ALTER TABLE "User" ADD COLUMN "groups" TEXT NOT NULL DEFAULT '[]';
ALTER TABLE "User" ADD COLUMN "ssoGroups" TEXT NOT NULL DEFAULT '[]';

-- All existing data becomes the first project, and everyone keeps their role there.
INSERT INTO "Project" ("id", "name") VALUES ('first', 'Default');
INSERT INTO "Membership" ("projectId", "member", "role") SELECT 'first', 'user:' || "id", "role" FROM "User" WHERE "role" <> 'admin';
UPDATE "User" SET "role" = 'member' WHERE "role" <> 'admin';
UPDATE "AuditEntry" SET "projectId" = 'first' WHERE "action" NOT LIKE 'people.%' AND "action" NOT LIKE 'account.%';

-- Two projects can have agents with the same name, so these tables now refer to an agent's id.
DROP INDEX "Evaluation_agent_kind_id_idx";
ALTER TABLE "Test" RENAME COLUMN "agent" TO "agentId";
UPDATE "Test" SET "agentId" = agent."id" FROM "Definition" agent WHERE agent."kind" = 'agent' AND agent."name" = "Test"."agentId";
ALTER TABLE "QuestionSet" RENAME COLUMN "agent" TO "agentId";
UPDATE "QuestionSet" SET "agentId" = agent."id" FROM "Definition" agent WHERE agent."kind" = 'agent' AND agent."name" = "QuestionSet"."agentId";
ALTER TABLE "Evaluation" RENAME COLUMN "agent" TO "agentId";
UPDATE "Evaluation" SET "agentId" = agent."id" FROM "Definition" agent WHERE agent."kind" = 'agent' AND agent."name" = "Evaluation"."agentId";

DROP INDEX "Definition_kind_name_key";
CREATE UNIQUE INDEX "Project_name_key" ON "Project"("name");
CREATE INDEX "Membership_member_idx" ON "Membership"("member");
CREATE UNIQUE INDEX "Definition_projectId_kind_name_key" ON "Definition"("projectId", "kind", "name");
CREATE INDEX "Run_userId_userIssuer_idx" ON "Run"("userId", "userIssuer") WHERE ("userId" IS NOT NULL);
CREATE INDEX "Evaluation_agentId_kind_id_idx" ON "Evaluation"("agentId", "kind", "id");
