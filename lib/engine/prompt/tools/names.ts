import { createHash } from "node:crypto";
import type { NamedTool } from "../../../core/definitions/tool";

const RESERVED = new Set(
  `any as await bigint boolean break case catch class const continue debugger default delete do else enum export extends
  false finally for function if implements import in instanceof interface let never new null number object package private
  protected public return static string super switch symbol this throw true try typeof undefined unknown var void while with
  yield`.split(/\s+/),
);

const fingerprint = (name: string) => createHash("sha256").update(name).digest("hex").slice(0, 8);

/** A TypeScript identifier that stays as close to the name as it can, in any script. */
export function identifierOf(name: string): string {
  const identifier = name.replace(/[^\p{ID_Continue}$]+/gu, "_").replace(/^(?![\p{ID_Start}_$])/u, "_");
  return RESERVED.has(identifier) ? `${identifier}_` : identifier;
}

/** Providers take at most 64 of A-Z, a-z, 0-9, _ and -. The fingerprint keeps shortened names distinct and stable. */
export function wireNameOf(name: string): string {
  if (/^[A-Za-z_][\w-]{0,63}$/.test(name)) return name;
  const readable = name.replace(/[^\w-]+/g, "_").replace(/^[^A-Za-z]+/, "");
  return `${readable.slice(0, 55) || "tool"}_${fingerprint(name)}`;
}

export const typeNameOf = ({ name, typeName }: { name: string; typeName?: string }): string =>
  typeName ?? identifierOf(name);

/** `math.gcd` and `math_gcd` would get the same type name in a prompt, so the converted name gets a fingerprint. */
export function withDistinctTypeNames(tools: NamedTool[]): NamedTool[] {
  const uses = new Map<string, number>();
  for (const identifier of tools.map(typeNameOf)) uses.set(identifier, (uses.get(identifier) ?? 0) + 1);
  return tools.map((tool) => {
    const identifier = typeNameOf(tool);
    return identifier === tool.name || uses.get(identifier) === 1
      ? tool
      : { ...tool, typeName: `${identifier}_${fingerprint(tool.name)}` };
  });
}
