import { FIRST_PROJECT, pathInProject } from "../core/projects";
import type { Database } from "./database";
import { Catalog } from "./definitions/catalog";
import type { Definitions } from "./definitions/definitions";
import type { Journal } from "./runs/journal";
import type { Snapshots } from "./runs/snapshots";
import type { Vault } from "./vault";

/** The database and everything that is built directly on it, for all projects. */
export type GlobalStores = {
  db: Database;
  vault: Vault;
  definitions: Definitions;
  snapshots: Snapshots;
  journal: Journal;
};

/** The same, for work in one project. `catalog.projectId` says which. */
export type Stores = GlobalStores & { catalog: Catalog };

/** Snapshots and runs of the first project do not name it, so undefined means that project. */
export const inProject = <Services extends Pick<GlobalStores, "definitions">>(
  services: Services,
  projectId = FIRST_PROJECT,
): Services & { catalog: Catalog } => ({ ...services, catalog: new Catalog(services.definitions, projectId) });

/** The path of a page in this project, for a link that Reins sends out. */
export const pathOfPage = ({ definitions, catalog }: Stores, path: string): string =>
  pathInProject(path, definitions.project(catalog.projectId));
