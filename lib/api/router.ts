import { account, keys } from "./operations/account";
import { agents } from "./operations/agents";
import { connections } from "./operations/connections";
import { evaluations } from "./operations/evaluations";
import { history } from "./operations/history";
import { imports } from "./operations/imports";
import { models } from "./operations/models";
import { previews } from "./operations/previews";
import { questions } from "./operations/questions";
import { runs } from "./operations/runs";
import { tables } from "./operations/tables";
import { tests } from "./operations/tests";
import { tools } from "./operations/tools";
import { workspace } from "./operations/workspace";

export const router = {
  agents,
  tools,
  models,
  connections,
  runs,
  history,
  tests,
  questions,
  evaluations,
  previews,
  imports,
  tables,
  account,
  keys,
  workspace,
};

export type Router = typeof router;
