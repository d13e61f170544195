import { isConflict } from "../core/errors";
import type { RunServices } from "../engine/runner/runner";
import type { Notice } from "../generated/prisma/client";
import { logger } from "../platform/logger";
import { decide, EXPIRY } from "./decide";
import { openRequestsOf } from "./open-requests";

const AT_A_TIME = 100;

export async function denyExpired(services: RunServices): Promise<void> {
  const expired = await services.db.notice.findMany({
    where: { expiresAt: { lte: new Date() } },
    orderBy: { expiresAt: "asc" },
    take: AT_A_TIME,
  });
  await Promise.all(
    expired.map((notice) =>
      deny(services, notice).catch((err) => {
        // Another process, or a person, came first.
        if (isConflict(err)) return;
        logger.error({ err, run: notice.runId }, "An expired question could not be denied");
      }),
    ),
  );
}

async function deny(services: RunServices, { runId, seq }: Notice): Promise<void> {
  const question = (await openRequestsOf(services.db, runId)).requests.find((open) => open.seq === seq);
  if (question)
    await decide(services, EXPIRY, { id: runId, callId: question.callId, seq, decision: "deny", expired: true }, false);
}
