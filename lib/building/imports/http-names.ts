import { slugOf } from "../../core/text/unique-name";
import { PATH_PLACEHOLDER } from "../../core/tools/tool-rules";
import { toolNameFrom } from "./candidate";

/** The words of a path that say what it is about. */
export const nounsOf = (path: string): string[] =>
  path
    .replace(/\?.*/, "")
    .replace(PATH_PLACEHOLDER, "")
    .split("/")
    .map(slugOf)
    .filter((segment) => !/^(|api|v?\d[\d_]*)$/i.test(segment));

/** A name for a request that was given none: `GET /api/v1/pets/{id}` is `get_pets_by_id`. */
export function nameOfRequest(method: string, path: string): string {
  const last = path.match(/\{([^{}]+)\}\/?$/)?.[1];
  return toolNameFrom([method.toLowerCase(), ...nounsOf(path), ...(last ? ["by", last] : [])].join("_"));
}
