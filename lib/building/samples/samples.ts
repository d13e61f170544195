import { randomUUID } from "node:crypto";
import type { Kind } from "../../core/definitions/kinds";
import { PROVIDERS } from "../../core/definitions/providers";
import { sameJson } from "../../core/json/json";
import type { Handler } from "../../platform/http/serve-router";
import { writeSetting } from "../../store/database";
import type { Entry, Write } from "../../store/definitions/entry";
import { usersOf } from "../../store/definitions/references";
import type { Stores } from "../../store/stores";
import { questionsOf, savingQuestions } from "../catalog/tests";
import { dataOfAgent, deletingAgentData } from "../publishing/deletion";
import { versionsUsing } from "../publishing/dependencies";
import { API_PATH, DEMO_MODEL, MODEL_PATH, SAMPLE_AGENTS, SAMPLE_CONNECTION, SAMPLE_TOOLS } from "./definitions";
import { SAMPLE_QUESTIONS } from "./questions";

/** This setting is written when the samples are added, so that removed samples do not come back at the next start. */
const SETTING = "samples";

/** The ids of samples begin with this, so that a user's own definition of the same name is never removed. */
const ID_PREFIX = "sample-";

export class Samples {
  readonly #token: string;
  #handler?: Promise<Handler>;

  private constructor(
    private readonly stores: Stores,
    private readonly localUrl: string,
  ) {
    this.#token = stores.vault.derive("samples");
  }

  /** Adds the samples at the first start. Each process calls the sample API and the demo model on its own port. */
  static async open(stores: Stores, localUrl: string): Promise<Samples> {
    const samples = new Samples(stores, localUrl);
    stores.definitions.adapt((entry) => samples.#withLocalUrl(entry));
    if (!(await stores.db.setting.count({ where: { key: SETTING } }))) await samples.add();
    return samples;
  }

  readonly handle: Handler = async (...request) => {
    const { db, catalog } = this.stores;
    this.#handler ??= import("./handler").then(({ samplesHandler }) => samplesHandler(db, catalog, this.#token));
    return (await this.#handler)(...request);
  };

  get installed(): boolean {
    return this.#present().some(({ kind }) => kind === "agent");
  }

  get missing(): Write[] {
    return this.#definitions().filter(({ kind, name }) => !this.stores.catalog.find(kind, name));
  }

  get demoModels(): Entry<"model">[] {
    return this.stores.catalog.list("model").filter(({ spec }) => spec.apiKey === this.#token);
  }

  get agentsOnDemo(): Entry<"agent">[] {
    const demos = this.demoModels.map(({ name }) => name);
    return this.stores.catalog
      .list("agent")
      .filter(({ id, spec }) => id.startsWith(ID_PREFIX) && demos.includes(spec.model));
  }

  #definitions(): Write[] {
    const token = this.#token;
    return [
      {
        kind: "model",
        name: DEMO_MODEL,
        spec: { provider: "openai-compatible", baseUrl: this.localUrl + MODEL_PATH, model: "demo", apiKey: token },
      },
      {
        kind: "connection",
        name: SAMPLE_CONNECTION,
        spec: { kind: "http", baseUrl: this.localUrl + API_PATH, auth: { type: "bearer", token } },
      },
      ...Object.entries(SAMPLE_TOOLS).map(([name, spec]): Write => ({ kind: "tool", name, spec })),
      ...Object.entries(SAMPLE_AGENTS).map(([name, spec]): Write => ({ kind: "agent", name, spec })),
    ];
  }

  async add(): Promise<void> {
    const { catalog, db } = this.stores;
    await catalog.edit(() => {
      const write = this.missing.map((sample) => ({ ...sample, newId: ID_PREFIX + randomUUID() }));
      const agents = write.filter(({ kind }) => kind === "agent");
      return {
        write,
        along: [
          ...agents.map(({ name, newId }) => savingQuestions(db, newId, SAMPLE_QUESTIONS[name] ?? [])),
          writeSetting(db, SETTING, ""),
        ],
      };
    });
  }

  /** Gives the sample agents that still run on the demo another model, and returns their names. */
  async useModel(model: string): Promise<string[]> {
    const { catalog } = this.stores;
    let moved: Entry<"agent">[] = [];
    await catalog.edit(() => {
      // Many local models make no native calls.
      const protocol = PROVIDERS[catalog.get("model", model).spec.provider].needsKey
        ? {}
        : { protocol: "command" as const };
      moved = this.agentsOnDemo;
      return { write: moved.map((agent) => ({ ...agent, spec: { ...agent.spec, model, ...protocol } })) };
    });
    return moved.map(({ name }) => name);
  }

  /** Which samples a removal would delete, and why it would keep the others. */
  async planRemoval(): Promise<{ remove: Entry[]; keep: { kind: Kind; name: string; reason: string }[] }> {
    const plan: Awaited<ReturnType<Samples["planRemoval"]>> = { remove: [], keep: [] };
    // `#present` lists agents first and models last, so a sample's users are decided before the sample itself.
    for (const entry of this.#present()) {
      const reason = await this.#reasonToKeep(entry, plan.remove);
      if (reason) plan.keep.push({ kind: entry.kind, name: entry.name, reason });
      else plan.remove.push(entry);
    }
    return plan;
  }

  remove(): Promise<void> {
    const { catalog, db } = this.stores;
    return catalog.edit(async () => {
      const { remove, keep } = await this.planRemoval();
      const records = keep.some(({ kind }) => kind === "connection") ? [] : [db.sampleRecord.deleteMany()];
      return { remove, along: [...records, ...remove.flatMap((entry) => deletingAgentData(db, entry))] };
    });
  }

  async #reasonToKeep(entry: Entry, removed: Entry[]): Promise<string | undefined> {
    const { catalog, db } = this.stores;
    const { kind, name, spec, revision } = entry;
    const original = this.#definitions().find((sample) => sample.kind === kind && sample.name === name);
    if (!original) return "it was renamed";
    // Changing the model, the protocol or the layout is part of trying a sample, and does not count as an edit.
    const ignored = kind === "agent" && { model: undefined, protocol: undefined, layout: undefined };
    if (revision > 1 && !sameJson({ ...spec, ...ignored }, { ...original.spec, ...ignored })) return "it was edited";

    if (kind === "agent") {
      const { versions, links, triggers, tests, keys } = await dataOfAgent(this.stores, entry);
      if (versions > 0) return "it was published";
      if (links + triggers.length + keys.length > 0) return "it has a chat link, trigger or key";
      if (tests > 0 || (await questionsOf(db, entry.id)).revision > 1) return "it has tests or questions of yours";
    }
    const published = (await versionsUsing(this.stores, entry)).map(({ agent }) => agent);
    const user = [...usersOf(catalog, entry), ...published].find((each) => !removed.includes(each));
    return user && `${user.name} uses it`;
  }

  #present(): Entry[] {
    const all = (["agent", "tool", "connection", "model"] as const).flatMap((kind): readonly Entry[] =>
      this.stores.catalog.list(kind),
    );
    return all.filter(({ id }) => id.startsWith(ID_PREFIX));
  }

  #withLocalUrl(entry: Entry): Entry {
    const { spec } = entry;
    if (!("baseUrl" in spec)) return entry;
    const secret = "provider" in spec ? spec.apiKey : spec.auth?.type === "bearer" && spec.auth.token;
    if (secret !== this.#token) return entry;
    return { ...entry, spec: { ...spec, baseUrl: this.localUrl + new URL(spec.baseUrl).pathname } };
  }
}
