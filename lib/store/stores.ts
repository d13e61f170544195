import type { Database } from "./database";
import type { Catalog } from "./definitions/catalog";
import type { Journal } from "./runs/journal";
import type { Snapshots } from "./runs/snapshots";
import type { Vault } from "./vault";

/** The database and everything that is built directly on it. */
export type Stores = { db: Database; vault: Vault; catalog: Catalog; snapshots: Snapshots; journal: Journal };
