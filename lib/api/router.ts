import { account, keys } from "./operations/account";
import { agents } from "./operations/agents";
import { connections } from "./operations/connections";
import { models } from "./operations/models";
import { previews } from "./operations/previews";
import { runs } from "./operations/runs";
import { tools } from "./operations/tools";
import { workspace } from "./operations/workspace";

export const router = { agents, tools, models, connections, runs, previews, account, keys, workspace };

export type Router = typeof router;
