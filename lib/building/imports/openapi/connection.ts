import type { ApiKey, Auth, Connection } from "../../../core/definitions/connection";
import type { Json, JsonObject } from "../../../core/json/json";
import { listIn, objectIn, resolved, textIn } from "./nodes";

const absolute = (url: string, base?: string) => (URL.canParse(url, base) ? new URL(url, base).href : url);

/** The first server, with its variables at their defaults. Without the document's address it may be relative. */
export function serverIn(servers: Json | undefined, address?: string): string | undefined {
  const [server] = listIn(servers).map(objectIn);
  if (!server) return undefined;
  const defaultOf = (variable: string) => textIn(objectIn(objectIn(server.variables)[variable]).default);
  const url = textIn(server.url).replace(/\{([^{}]+)\}/g, (_, variable) => defaultOf(variable));
  return absolute(url, address).replace(/\/+$/, "");
}

function authOf(scheme: JsonObject, scopes: string[], base?: string): Auth | undefined {
  const type = textIn(scheme.type).toLowerCase();
  const name = textIn(scheme.name);
  if (type === "apikey") {
    const place = (["query", "cookie"] as const).find((other) => other === scheme.in) ?? "header";
    return { type: "api-key", in: place, name };
  }
  if (type === "http" && textIn(scheme.scheme).toLowerCase() === "basic") return { type: "basic", username: "" };
  const tokenUrl = textIn(objectIn(objectIn(scheme.flows).clientCredentials).tokenUrl);
  if (tokenUrl)
    return { type: "oauth2", tokenUrl: absolute(tokenUrl, base), clientId: "", scope: scopes.join(" ") || undefined };
  // The other flows need a person's browser, and end in a bearer token that can be pasted.
  return ["http", "oauth2", "openidconnect"].includes(type) ? { type: "bearer" } : undefined;
}

const PREFERENCE: Auth["type"][] = ["oauth2", "bearer", "api-key", "basic"];

/** The credentials that most operations accept. */
export function credentialsIn(
  document: JsonObject,
  operations: JsonObject[],
  base?: string,
): Pick<Connection, "auth" | "moreKeys"> {
  const schemes = objectIn(objectIn(document.components).securitySchemes);
  const demanded = operations.flatMap((operation) => listIn(operation.security ?? document.security)).map(objectIn);
  const requirements =
    demanded.length > 0 ? demanded : Object.keys(schemes).map((name): JsonObject => ({ [name]: [] }));
  const keyOf = (requirement: JsonObject) => Object.keys(requirement).join();
  const options = [...new Set(requirements.map(keyOf))].map((key) => {
    const alike = requirements.filter((requirement) => keyOf(requirement) === key);
    const auths = Object.keys(alike[0] ?? {}).flatMap((name) => {
      const scopes = new Set(alike.flatMap((requirement) => listIn(requirement[name]).map(textIn)));
      const scheme = objectIn(schemes[name]);
      return authOf(/^#/.test(textIn(scheme.$ref)) ? resolved(document, scheme) : scheme, [...scopes], base) ?? [];
    });
    return {
      uses: alike.length,
      auths: auths.sort((a, b) => Number(a.type === "api-key") - Number(b.type === "api-key")),
    };
  });
  const rank = ({ auths: [auth] }: (typeof options)[number]) => PREFERENCE.indexOf(auth?.type ?? "none");
  const [best] = options.filter(({ auths }) => auths.length > 0).sort((a, b) => b.uses - a.uses || rank(a) - rank(b));
  const [auth = { type: "none" }, ...others] = best?.auths ?? [];
  const moreKeys = others.flatMap((other): ApiKey[] =>
    other.type === "api-key" ? [{ in: other.in, name: other.name }] : [],
  );
  return { auth, ...(moreKeys.length > 0 && { moreKeys }) };
}

/** Returns a test for whether a parameter repeats one of the API keys in the document's security schemes. */
export function credentialTest(document: JsonObject): (place: string, name: string) => boolean {
  const schemes = Object.values(objectIn(objectIn(document.components).securitySchemes)).map(objectIn);
  return (place, name) =>
    schemes.some((scheme) => scheme.in === place && textIn(scheme.name).toLowerCase() === name.toLowerCase());
}
