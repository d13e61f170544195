import { type Placement, STYLES } from "../../../core/definitions/actions";
import type { JsonObject } from "../../../core/json/json";
import { pathInputsOf } from "../../../core/tools/tool-rules";
import type { Slot } from "../inputs";
import { objectIn, proseIn, textIn } from "./nodes";
import type { Schemas } from "./schemas";

const PLACES = ["path", "query", "header", "cookie"] as const;
const IGNORED_HEADERS = ["accept", "content-type", "authorization", "content-length", "host"];

export function styleIn({ style, explode }: JsonObject): Pick<Placement, "style" | "explode"> {
  const known = STYLES.find((other) => other === style && style !== "form" && style !== "simple");
  return { style: known, explode: typeof explode === "boolean" && known !== "deepObject" ? explode : undefined };
}

/** `isCredential` identifies the parameters that the connection supplies. Those do not become inputs. */
export function parameterSlots(
  path: string,
  parameters: JsonObject[],
  schemas: Schemas,
  isCredential: (place: string, name: string) => boolean,
): Slot[] {
  const inPath = pathInputsOf(path);
  const undeclared = [...new Set(inPath)]
    .filter((name) => !parameters.some((other) => other.in === "path" && textIn(other.name) === name))
    .map((name): JsonObject => ({ in: "path", name, schema: { type: "string" } }));
  const unsupported = parameters.find((one) => one.required && !PLACES.some((place) => place === one.in));
  if (unsupported)
    throw new Error(`Its parameter ${unsupported.name} goes in "${unsupported.in}", which is not supported.`);

  return PLACES.flatMap((place) =>
    [...parameters, ...undeclared].flatMap((parameter): Slot[] => {
      const name = textIn(parameter.name);
      if (parameter.in !== place || !name || isCredential(place, name)) return [];
      if (
        place === "path" ? !inPath.includes(name) : place === "header" && IGNORED_HEADERS.includes(name.toLowerCase())
      )
        return [];
      const [media] = Object.entries(objectIn(parameter.content));
      const description = proseIn(parameter.description);
      const schema = schemas.convert(parameter.schema ?? objectIn(media?.[1]).schema);
      return [
        {
          in: place,
          name,
          ...(media?.[0].includes("json") ? { style: "json" } : styleIn(parameter)),
          schema: {
            ...schema,
            ...(description && { description }),
            ...(parameter.deprecated === true && { deprecated: true }),
          },
          required: place === "path" || parameter.required === true,
        },
      ];
    }),
  );
}
