import type { ActionOf } from "@/lib/core/definitions/actions";
import { slugOf, uniqueName } from "@/lib/core/text/unique-name";
import { isLikelySecret, secretSegments } from "@/lib/core/tools/likely-secrets";

type Typed = Pick<ActionOf<"http">, "path" | "headers" | "inputs">;

/** Replaces each value in a path or header that looks like a secret with an input. */
export function withoutSecrets({ path, headers = {}, inputs }: Typed, taken: string[]) {
  const secrets: { input: string; value: string }[] = [];
  function inputFor(name: string, value: string): string {
    const isTaken = (other: string) => taken.includes(other) || secrets.some(({ input }) => input === other);
    const input = uniqueName(slugOf(name) || "secret", isTaken);
    secrets.push({ input, value });
    return input;
  }
  const isLiteral = (text: string) => !/[{}]/.test(text);

  const [front = "", query] = path.split(/\?(.*)/);
  const segments = front.split("/");
  const suspects = secretSegments(segments);
  const inFront = segments.map((text, i) =>
    suspects[i] && isLiteral(text) ? `{${inputFor("path_secret", text)}}` : text,
  );
  const inQuery = query?.replace(/([^&=]+)=([^&]+)/g, (pair, name, value) =>
    isLiteral(value) && isLikelySecret({ in: "query", name, value }) ? `${name}={${inputFor(name, value)}}` : pair,
  );

  const rest: Typed = {
    path: inFront.join("/") + (query === undefined ? "" : `?${inQuery}`),
    headers: undefined,
    inputs,
  };
  for (const [name, value] of Object.entries(headers)) {
    if (value && isLikelySecret({ in: "header", name, value }))
      rest.inputs = { ...rest.inputs, [inputFor(name, value)]: { in: "header", name } };
    else rest.headers = { ...rest.headers, [name]: value };
  }
  return { rest, secrets };
}
