-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "userEmail" TEXT,
ADD COLUMN     "userName" TEXT;

-- CreateTable
CREATE TABLE "CountedCall" (
    "runId" TEXT NOT NULL,
    "callId" TEXT NOT NULL,
    "total" TEXT NOT NULL,
    "amount" DOUBLE PRECISION NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,
    "openRunId" TEXT,
    "projectId" TEXT NOT NULL,
    "user" TEXT,

    CONSTRAINT "CountedCall_pkey" PRIMARY KEY ("runId","callId","total")
);

-- CreateTable
CREATE TABLE "SsoAccount" (
    "id" TEXT NOT NULL,
    "issuer" TEXT NOT NULL,
    "userId" TEXT,
    "name" TEXT NOT NULL,
    "email" TEXT,
    "madeAdmin" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "SsoAccount_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "CountedCall_total_at_amount_idx" ON "CountedCall"("total", "at", "amount");

-- CreateIndex
CREATE INDEX "CountedCall_at_idx" ON "CountedCall"("at");

-- CreateIndex
CREATE INDEX "CountedCall_total_at_openRunId_idx" ON "CountedCall"("total", "at", "openRunId") WHERE ("openRunId" IS NOT NULL);

-- CreateIndex
CREATE INDEX "CountedCall_openRunId_idx" ON "CountedCall"("openRunId") WHERE ("openRunId" IS NOT NULL);

-- CreateIndex
CREATE INDEX "CountedCall_user_idx" ON "CountedCall"("user") WHERE ("user" IS NOT NULL);

-- CreateIndex
CREATE INDEX "SsoAccount_userId_idx" ON "SsoAccount"("userId");

-- CreateIndex
CREATE INDEX "Run_userEmail_idx" ON "Run"("userEmail") WHERE ("userEmail" IS NOT NULL);

-- AddForeignKey
ALTER TABLE "CountedCall" ADD CONSTRAINT "CountedCall_openRunId_fkey" FOREIGN KEY ("openRunId") REFERENCES "Run"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CountedCall" ADD CONSTRAINT "CountedCall_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SsoAccount" ADD CONSTRAINT "SsoAccount_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;
