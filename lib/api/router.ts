import { account, keys } from "./operations/account";
import { agents } from "./operations/agents";
import { connections } from "./operations/connections";
import { imports } from "./operations/imports";
import { models } from "./operations/models";
import { previews } from "./operations/previews";
import { runs } from "./operations/runs";
import { tables } from "./operations/tables";
import { tools } from "./operations/tools";
import { workspace } from "./operations/workspace";

export const router = { agents, tools, models, connections, runs, previews, imports, tables, account, keys, workspace };

export type Router = typeof router;
