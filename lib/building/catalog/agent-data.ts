import type { Prisma } from "../../generated/prisma/client";
import type { Database } from "../../store/database";
import type { Entry } from "../../store/definitions/catalog";

/** The statements that delete what a definition alone gives a meaning to. An agent's runs stay. */
export function deletingAgentData(db: Database, { kind, id: agentId, name }: Entry): Prisma.PrismaPromise<unknown>[] {
  if (kind !== "agent") return [];
  const where = { agentId };
  return [
    db.test.deleteMany({ where: { agent: name } }),
    db.questionSet.deleteMany({ where: { agent: name } }),
    db.evaluation.deleteMany({ where: { agent: name } }),
    db.version.deleteMany({ where }),
    db.chatLink.deleteMany({ where }),
    db.trigger.deleteMany({ where }),
  ];
}
