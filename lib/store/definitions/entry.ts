import type { Kind, Specs } from "../../core/definitions/kinds";
import type { Audience } from "../../core/projects";
import type { Statement } from "../database";

/** Who may use a definition from outside its project's team. It is not part of the spec, so saving a spec keeps it. */
export type Sharing = {
  /** For a model or connection: the ids of the other projects that may use it. */
  sharedWith?: string[];
  /** For an agent: who may chat with it. Left out, the people of its project. */
  audience?: Audience;
};

/** A stored definition. The spec of a model or connection includes its secret. */
export type Entry<K extends Kind = Kind> = Sharing & {
  id: string;
  projectId: string;
  kind: K;
  name: string;
  spec: Specs[K];
  revision: number;
  updatedAt: Date;
  /** An agent's earlier names. Callers can still use them. */
  formerNames?: string[];
};

export type Write<K extends Kind = Kind> = Pick<Entry<K>, "kind" | "name" | "spec"> & {
  formerName?: string;
  /** The id to use if the definition is new. */
  newId?: string;
  /** Replaces the stored sharing. Left out, that stays. */
  sharing?: Sharing;
  /** Writes to this project in place of the catalog's own, to follow the rename of something that is shared with it. */
  inProject?: string;
};

export type Edit = {
  write?: Write[];
  remove?: Entry[];
  /** Other statements that must succeed or fail with it. */
  along?: Statement[];
};
