import type { Auth } from "../core/definitions/connection";
import { Refusal } from "../core/refusal";
import type { Secret } from "../net/scrub";
import type { HttpRequest } from "./http-request";

function needed(secret: string | undefined): string {
  if (secret === undefined)
    throw new Refusal("invalid_input", "The connection has no secret. Enter it under Connections.");
  return secret;
}

/** Adds a connection's credentials to a request, and returns them so that they can be masked. */
export function authorize({ url, headers }: HttpRequest, auth: Auth = { type: "none" }): Secret[] {
  switch (auth.type) {
    case "none":
      return [];
    case "bearer": {
      const token = needed(auth.token);
      headers.authorization = `Bearer ${token}`;
      return [{ value: token, forms: [headers.authorization] }];
    }
    case "basic": {
      const pair = `${auth.username}:${auth.password ?? ""}`;
      const encoded = Buffer.from(pair).toString("base64");
      headers.authorization = `Basic ${encoded}`;
      return [
        { value: encoded, forms: [headers.authorization] },
        { value: auth.password ?? "", forms: [pair] },
      ];
    }
    case "api-key": {
      const key = needed(auth.key);
      const name = auth.name.toLowerCase();
      if (auth.in === "header") {
        headers[name] = key;
        return [
          {
            value: key,
            forms: [auth.name, name].flatMap((as) => [`${as}: ${key}`, `"${as}":"${key}"`, `"${as}": "${key}"`]),
          },
        ];
      }
      if (url.searchParams.has(auth.name)) url.searchParams.delete(auth.name);
      const pair = `${encodeURIComponent(auth.name)}=${encodeURIComponent(key)}`;
      url.search += url.search ? `&${pair}` : pair;
      return [{ value: key, forms: [pair] }];
    }
  }
}
