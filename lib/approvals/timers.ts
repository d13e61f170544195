// The recurring work on approval requests. The OpenApproval table finds them without reading any log, but a request may
// be decided at any moment, so each step checks the run's log before it acts.

import { setImmediate as nextTurn } from "node:timers/promises";
import { isConflict } from "../core/errors";
import type { Actor } from "../core/run/events";
import type { GlobalServices } from "../engine/runner/runner";
import type { OpenApproval } from "../generated/prisma/client";
import { logger } from "../platform/logger";
import type { Statement } from "../store/database";
import { inProject } from "../store/stores";
import { announce, needsAnnouncement } from "./announcements";
import { decide } from "./decide";
import { openRequestsOf } from "./inbox";
import { webhookOf } from "./webhook";

const BATCH = { scheduled: 500, denied: 100 };

/** The name under which a request is denied when nobody decided in time. */
const EXPIRY: Actor = { id: "system:expiry", name: "Expiry" };

/** GlobalStores when each new request expires, and adds its announcement to the outbox. */
export async function scheduleNewRequests(services: GlobalServices): Promise<void> {
  const { db } = services;
  // Every process uses the same order, so that two cannot deadlock.
  const rows = await db.openApproval.findMany({
    where: { scheduled: false },
    orderBy: [{ runId: "asc" }, { seq: "asc" }],
    take: BATCH.scheduled,
  });
  if (rows.length === 0) return;
  const statements: Statement[] = [];
  for (const { runId, seq } of rows) {
    // SQLite blocks the event loop while it works, so this lets runs continue in between.
    await nextTurn();
    const run = await openRequestsOf(db, runId);
    const request = run.requests.find((open) => open.seq === seq);
    const data = { scheduled: true, expiresAt: request?.expiresAt };
    statements.push(db.openApproval.updateMany({ where: { runId, seq, scheduled: false }, data }));
    const webhook = await webhookOf(inProject(services, run.state.started.projectId));
    if (request && webhook && (await needsAnnouncement(services, webhook, run, request)))
      statements.push(announce(db, runId, seq));
  }
  await db.$transaction(statements);
}

export async function denyExpired(services: GlobalServices): Promise<void> {
  const expired = await services.db.openApproval.findMany({
    where: { expiresAt: { lte: new Date() } },
    orderBy: { expiresAt: "asc" },
    take: BATCH.denied,
  });
  await Promise.all(
    expired.map((row) =>
      deny(services, row).catch((err) => {
        // A conflict means that a person or another process decided first.
        if (!isConflict(err)) logger.error({ err, run: row.runId }, "An expired approval request could not be denied");
      }),
    ),
  );
}

async function deny(services: GlobalServices, { runId, seq }: OpenApproval): Promise<void> {
  const request = (await openRequestsOf(services.db, runId)).requests.find((open) => open.seq === seq);
  if (request)
    await decide(services, EXPIRY, { id: runId, callId: request.callId, seq, decision: "deny", expired: true }, false);
}
