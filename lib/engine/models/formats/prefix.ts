import { createHash } from "node:crypto";
import { stringifyJson } from "../../../core/json/json";

/** A digest of a request as far as it has been written, which is what Anthropic binds a thinking block to. */
export class Prefix {
  readonly #hash = createHash("sha256");

  constructor(system: unknown, tools: unknown) {
    this.#hash.update(stringifyJson([system, tools]));
  }

  add(role: string, block: unknown): void {
    this.#hash.update(stringifyJson([role, block]));
  }

  get digest(): string {
    return this.#hash.copy().digest("base64url").slice(0, 22);
  }
}
