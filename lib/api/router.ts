import { account } from "./operations/access/account";
import { audit } from "./operations/access/audit";
import { keys } from "./operations/access/keys";
import { people } from "./operations/access/people";
import { groups, projects } from "./operations/access/projects";
import { sso } from "./operations/access/sso";
import { approvals } from "./operations/approvals";
import { agents } from "./operations/building/agents";
import { connections } from "./operations/building/connections";
import { imports } from "./operations/building/imports";
import { models } from "./operations/building/models";
import { previews } from "./operations/building/previews";
import { tables } from "./operations/building/tables";
import { tags } from "./operations/building/tags";
import { tools } from "./operations/building/tools";
import { transfer } from "./operations/building/transfer";
import { versions } from "./operations/building/versions";
import { chat } from "./operations/channels/chat";
import { chatLinks } from "./operations/channels/chat-links";
import { triggers } from "./operations/channels/triggers";
import { evaluations } from "./operations/quality/evaluations";
import { history } from "./operations/quality/history";
import { questions } from "./operations/quality/questions";
import { tests } from "./operations/quality/tests";
import { users } from "./operations/quality/users";
import { runs } from "./operations/runs";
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
  users,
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
  groups,
  projects,
  sso,
  keys,
  audit,
  transfer,
  workspace,
};

export type Router = typeof router;
