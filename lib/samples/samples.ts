import { removingBelongings } from "../catalog/belongings";
import { holdersOf } from "../catalog/references";
import { savingQuestions } from "../evals/suite";
import type { Handler } from "../http/serve-router";
import type { Stores } from "../runner/live-run";
import type { Entry, Write } from "../store/catalog";
import { API_PATH, DEMO_MODEL, MODEL_PATH, SAMPLE_AGENTS, SAMPLE_CONNECTION, SAMPLE_TOOLS } from "./definitions";
import { SAMPLE_QUESTIONS } from "./questions";

/** Lists the ids of the definitions that were added as samples, so that a user's own of the same name is never removed. */
const SETTING = "samples";

export class Samples {
  readonly #token: string;
  #handler?: Promise<Handler>;

  private constructor(
    private readonly stores: Stores,
    private readonly localUrl: string,
    private ids: string[],
  ) {
    this.#token = stores.vault.derive("samples");
  }

  /** Adds them at the first start, and at every later one points them at the port that this server got. */
  static async open(stores: Stores, localUrl: string): Promise<Samples> {
    const setting = await stores.db.setting.findUnique({ where: { key: SETTING } });
    const samples = new Samples(stores, localUrl, JSON.parse(setting?.value ?? "[]"));
    await (setting ? samples.#followPort() : samples.add());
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
    let write: Write[] = [];
    await catalog.edit(() => {
      write = all.filter(({ kind, name }) => !catalog.find(kind, name));
      const agents = write.filter(({ kind }) => kind === "agent");
      return { write, along: agents.map(({ name }) => savingQuestions(db, name, SAMPLE_QUESTIONS[name] ?? [])) };
    });
    this.ids = [...this.#present(), ...write.map(({ kind, name }) => catalog.get(kind, name))].map(({ id }) => id);
    const value = JSON.stringify(this.ids);
    await db.setting.upsert({ where: { key: SETTING }, create: { key: SETTING, value }, update: { value } });
  }

  remove(): Promise<void> {
    const { catalog, db } = this.stores;
    return catalog.edit(() => {
      // In this order, whatever names a sample has been judged before that sample is.
      const remove: Entry[] = [];
      for (const entry of this.#present()) {
        if (holdersOf(catalog, entry).every(({ holder }) => remove.includes(holder))) remove.push(entry);
      }
      const belongings = remove.flatMap((entry) => removingBelongings(db, entry));
      return { remove, along: [db.sampleRecord.deleteMany(), ...belongings] };
    });
  }

  #present(): Entry[] {
    const all = (["tool", "agent", "connection", "model"] as const).flatMap((kind): readonly Entry[] =>
      this.stores.catalog.list(kind),
    );
    return all.filter(({ id }) => this.ids.includes(id));
  }

  async #followPort(): Promise<void> {
    const { catalog } = this.stores;
    const connections = catalog
      .list("connection")
      .filter(({ spec: { auth } }) => auth?.type === "bearer" && auth.token === this.#token);
    const write = [...this.demoModels, ...connections]
      .filter(({ spec }) => new URL(spec.baseUrl).origin !== this.localUrl)
      .map(
        (entry): Write => ({
          ...entry,
          spec: { ...entry.spec, baseUrl: this.localUrl + new URL(entry.spec.baseUrl).pathname },
        }),
      );
    if (write.length > 0) await catalog.edit(() => ({ write }));
  }
}
