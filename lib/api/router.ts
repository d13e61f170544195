import { account } from "./operations/account";
import { agents } from "./operations/agents";
import { approvals } from "./operations/approvals";
import { audit } from "./operations/audit";
import { chat } from "./operations/chat";
import { chatLinks } from "./operations/chat-links";
import { connections } from "./operations/connections";
import { evaluations } from "./operations/evaluations";
import { history } from "./operations/history";
import { imports } from "./operations/imports";
import { keys } from "./operations/keys";
import { models } from "./operations/models";
import { people } from "./operations/people";
import { previews } from "./operations/previews";
import { questions } from "./operations/questions";
import { runs } from "./operations/runs";
import { tables } from "./operations/tables";
import { tags } from "./operations/tags";
import { tests } from "./operations/tests";
import { tools } from "./operations/tools";
import { transfer } from "./operations/transfer";
import { triggers } from "./operations/triggers";
import { versions } from "./operations/versions";
import { workspace } from "./operations/workspace";

export const router = {
  agents,
  versions,
  tools,
  tags,
  models,
  connections,
  runs,
  history,
  approvals,
  chat,
  chatLinks,
  triggers,
  tests,
  questions,
  evaluations,
  previews,
  imports,
  tables,
  account,
  people,
  keys,
  audit,
  transfer,
  workspace,
};

export type Router = typeof router;
