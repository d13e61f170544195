import pLimit from "p-limit";
import { kindOf } from "../core/run/staging";
import type { RunServices } from "../engine/runner/runner";
import type { Notice } from "../generated/prisma/client";
import { logger } from "../platform/logger";
import { announcementOf } from "./announcement";
import { hasExpired, type OpenRequest, openRequestsOf, type RunWithRequests } from "./open-requests";
import { DELIVERY_TIMEOUT_MS, deliver, webhookOf } from "./webhook";
import { isForVisitor } from "./who-decides";

/** The pause after each failed attempt. After the last, it is given up. */
const BACKOFF_SECONDS = [1, 5, 30, 120, 600, 1800, 3600, 3 * 3600, 6 * 3600, 12 * 3600];

/** An attempt that has not reported back by then died with its process. */
const CLAIM_MS = DELIVERY_TIMEOUT_MS + 5000;

const sending = pLimit(20);

export type Services = RunServices & { publicUrl?: string };

/** Nobody needs to be called to a question that the person who caused it is looking at, and may answer. */
export async function isAnnounced(services: Services, run: RunWithRequests, { callId }: OpenRequest): Promise<boolean> {
  const { started } = run.state;
  if (kindOf(started) !== "run" || started.via === "playground") return false;
  return started.via !== "chat" || !(await isForVisitor(services, run.state, callId));
}

/** Sets the deliveries off without waiting for them, so that a slow receiver holds up nothing else. */
export async function announceDue(services: Services): Promise<void> {
  const due = await services.db.notice.findMany({
    where: { dueAt: { lte: new Date() } },
    orderBy: { dueAt: "asc" },
    take: sending.concurrency - sending.activeCount - sending.pendingCount,
  });
  for (const notice of due) {
    sending(attempt, services, notice).catch((err) =>
      logger.error({ err, run: notice.runId }, "A question could not be announced"),
    );
  }
}

async function attempt(services: Services, { runId, seq, dueAt, attempts }: Notice): Promise<void> {
  const { db, publicUrl = "" } = services;
  const claim = new Date(Date.now() + CLAIM_MS);
  const { count } = await db.notice.updateMany({ where: { runId, seq, dueAt }, data: { dueAt: claim } });
  if (count === 0) return;

  const webhook = await webhookOf(services);
  const run = await openRequestsOf(db, runId);
  const question = run.requests.find((open) => open.seq === seq && !hasExpired(open));
  const delivery =
    webhook && question && (await deliver(db, webhook, `${runId}-${seq}`, announcementOf(publicUrl, run, question)));
  const problem = delivery?.problem ?? null;
  const pause = problem && BACKOFF_SECONDS[attempts];
  await db.notice.updateMany({
    where: { runId, seq, dueAt: claim },
    data: { problem, attempts: attempts + 1, dueAt: pause ? new Date(Date.now() + pause * 1000) : null },
  });
}
