import MiniSearch from "minisearch";
import { stemmer } from "stemmer";
import type { NamedTool } from "../../../core/definitions/tool";
import { isObject } from "../../../core/json/json";
import { normalizedForSearch } from "../../../core/text/spelling";
import { wordsOf } from "../../../core/text/words";
import { BUILT_IN, openSchemaOf, propertiesOf } from "../../../core/tools/tool-rules";
import type { Describable } from "./describe";

const FILLER = new Set(
  "a an and are as at be by can do does for from how i if in is it its me my of on or please that the this to what when which with you".split(
    " ",
  ),
);

/** The meaningful words of a text, stemmed so that their different forms match. */
export const termsOf = (text: string): string[] =>
  wordsOf(text)
    .filter((word) => !FILLER.has(word))
    .map((word) => stemmer(normalizedForSearch(word)));

export const SEARCH_TOOL: Describable = {
  name: BUILT_IN.searchTools,
  description:
    "Finds tools and shows how to call them. Call it before using a tool whose definition you have not seen.",
  schema: {
    type: "object",
    properties: { query: { type: "string", description: "What the tool should do, in a few words" } },
    required: ["query"],
  },
};

export const SEARCH_RESULTS = 10;

const inputsText = (tool: NamedTool) =>
  Object.entries(propertiesOf(openSchemaOf(tool)))
    .map(([input, schema]) => `${input} ${isObject(schema) ? [schema.description, schema.enum].join(" ") : ""}`)
    .join(" ");

const indexes = new WeakMap<readonly NamedTool[], MiniSearch>();

function indexOf(tools: readonly NamedTool[]): MiniSearch {
  let index = indexes.get(tools);
  if (!index) {
    index = new MiniSearch({ fields: ["name", "description", "tags", "inputs"], tokenize: termsOf });
    index.addAll(tools.map((tool, id) => ({ ...tool, id, tags: tool.tags.join(" "), inputs: inputsText(tool) })));
    indexes.set(tools, index);
  }
  return index;
}

/** Returns the best match first. The search index is cached for each `tools` array. */
export function searchTools<Found extends NamedTool>(tools: readonly Found[], query: string): Found[] {
  const exact = tools.filter(({ name }) => name.toLowerCase() === query.trim().toLowerCase());
  const ranked = indexOf(tools).search(query, {
    boost: { name: 1.5, inputs: 0.6 },
    // The last word may be one that a person is still typing.
    prefix: (_, i, terms) => i === terms.length - 1,
  });
  return [...new Set([...exact, ...ranked.map(({ id }) => tools[id] as Found)])];
}
