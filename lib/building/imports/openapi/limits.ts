import { ReinsError } from "../../../core/errors";
import { SOURCE_LIMITS } from "../../../core/limits";

const MAX_VALUES = 5_000_000;
const MAX_DEPTH = 500;

export const tooLarge = (): ReinsError =>
  new ReinsError("too_large", `The document is larger than the limit of ${SOURCE_LIMITS.documentBytes / 2 ** 20} MB.`);

/** A few lines of YAML aliases can expand to billions of values, or form a cycle. */
export function checkExpansion(document: unknown): void {
  let values = 0;
  (function visit(value: unknown, depth: number) {
    if (++values > MAX_VALUES || depth > MAX_DEPTH)
      throw new ReinsError("too_large", "The document nests too deeply, or its YAML aliases expand too far.");
    if (typeof value === "object" && value !== null) for (const item of Object.values(value)) visit(item, depth + 1);
  })(document, 0);
}
