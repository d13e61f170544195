import { randomUUID } from "node:crypto";
import { removingBelongings } from "../catalog/belongings";
import { holdersOf } from "../catalog/references";
import { savingQuestions } from "../evals/suite";
import type { Handler } from "../http/serve-router";
import { versionsNeeding } from "../publishing/needs";
import type { Stores } from "../runner/live-run";
import type { Entry, Write } from "../store/catalog";
import { writeSetting } from "../store/settings";
import { API_PATH, DEMO_MODEL, MODEL_PATH, SAMPLE_AGENTS, SAMPLE_CONNECTION, SAMPLE_TOOLS } from "./definitions";
import { SAMPLE_QUESTIONS } from "./questions";

/** Set once they have been added, so that removed samples do not come back at the next start. */
const SETTING = "samples";

/** Their ids begin with this, so that a user's own definition of the same name is never removed. */
const MARK = "sample-";

export class Samples {
  readonly #token: string;
  #handler?: Promise<Handler>;

  private constructor(
    private readonly stores: Stores,
    private readonly localUrl: string,
  ) {
    this.#token = stores.vault.derive("samples");
  }

  /** Adds them at the first start. Every process serves them to itself, on the port that it got. */
  static async open(stores: Stores, localUrl: string): Promise<Samples> {
    const samples = new Samples(stores, localUrl);
    stores.catalog.adapt((entry) => samples.#servedHere(entry));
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

  get demoModels(): Entry<"model">[] {
    return this.stores.catalog.list("model").filter(({ spec }) => spec.apiKey === this.#token);
  }

  async add(): Promise<void> {
    const { catalog, db } = this.stores;
    const token = this.#token;
    const all: Write[] = [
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
    await catalog.edit(() => {
      const missing = all.filter(({ kind, name }) => !catalog.find(kind, name));
      const agents = missing.filter(({ kind }) => kind === "agent");
      return {
        write: missing.map((sample) => ({ ...sample, newId: MARK + randomUUID() })),
        along: [
          ...agents.map(({ name }) => savingQuestions(db, name, SAMPLE_QUESTIONS[name] ?? [])),
          writeSetting(db, SETTING, ""),
        ],
      };
    });
  }

  remove(): Promise<void> {
    const { catalog, db } = this.stores;
    return catalog.edit(async () => {
      // In this order, whatever names a sample has been judged before that sample is.
      const remove: Entry[] = [];
      for (const entry of this.#present()) {
        const holders = holdersOf(catalog, entry).map(({ holder }) => holder);
        const published = (await versionsNeeding(this.stores, entry)).map(({ agent }) => agent);
        if ([...holders, ...published].every((user) => remove.includes(user))) remove.push(entry);
      }
      const belongings = remove.flatMap((entry) => removingBelongings(db, entry));
      return { remove, along: [db.sampleRecord.deleteMany(), ...belongings] };
    });
  }

  #present(): Entry[] {
    const all = (["tool", "agent", "connection", "model"] as const).flatMap((kind): readonly Entry[] =>
      this.stores.catalog.list(kind),
    );
    return all.filter(({ id }) => id.startsWith(MARK));
  }

  #servedHere(entry: Entry): Entry {
    const { spec } = entry;
    if (!("baseUrl" in spec)) return entry;
    const secret = "provider" in spec ? spec.apiKey : spec.auth?.type === "bearer" && spec.auth.token;
    if (secret !== this.#token) return entry;
    return { ...entry, spec: { ...spec, baseUrl: this.localUrl + new URL(spec.baseUrl).pathname } };
  }
}
