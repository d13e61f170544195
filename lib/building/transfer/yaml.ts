import {
  COLLECTION_STYLE,
  CORE_SCHEMA,
  DEFAULT_SCALAR_STYLE_RULES,
  DUMP_SCHEMA,
  dump,
  EVENT_ID,
  getScalarValue,
  intCoreTag,
  loadAll,
  mergeTag,
  type Node,
  parseEvents,
  type ScalarStyleRule,
  type ScalarTagDefinition,
} from "js-yaml";
import { parseJson } from "../../core/json/json";
import { LIMITS } from "../../core/limits";
import { unfenced } from "../../core/text/unfenced";

/** The keys and indexes that lead to a value. In a file, the first is the number of its document. */
export type Path = PropertyKey[];

/** A list of plain values goes on one line if they are no longer than this together. */
const SHORT_LIST = 60;

/** A file has a few levels above the deepest value that the API takes. */
const PARSING = { maxDepth: LIMITS.jsonDepth + 10 };

const withBigInts = (tag: ScalarTagDefinition): ScalarTagDefinition => ({
  ...tag,
  identify: (value) => typeof value === "bigint" || tag.identify(value),
  represent: String,
  resolve: (text, ...rest) => (/^-?[1-9]\d{15,}$/.test(text) ? parseJson(text) : tag.resolve(text, ...rest)),
});

const READING = CORE_SCHEMA.withTags(withBigInts(intCoreTag), mergeTag);

// This schema also quotes text that YAML 1.1 would read as another type, such as `no`.
const WRITING = DUMP_SCHEMA.withTags(withBigInts(DUMP_SCHEMA.lookupScalarTag(intCoreTag.tagName) ?? intCoreTag));

const { doubleQuoteForInvisibles } = DEFAULT_SCALAR_STYLE_RULES;

/** By default, one tab or no-break space would put a whole program or prompt on one quoted line. */
const keepingBlocks: ScalarStyleRule = (layout) => {
  const { value } = layout.node;
  if (!value.includes("\n") || /[\x7f-\x9f\u2028\u2029\ufeff]/.test(value)) doubleQuoteForInvisibles(layout);
};

const STYLES = Object.values({ ...DEFAULT_SCALAR_STYLE_RULES, doubleQuoteForInvisibles: keepingBlocks });

/** The paths of bulk data, such as table rows. Each of these values is written on one line. */
const ON_ONE_LINE = /^\/(rows\/\d+|action\/columns\/\d+|layout\/.+|source\/imported)$/s;

function compact(node: Node | null, path: string): void {
  if (node?.kind !== "mapping" && node?.kind !== "sequence") return;
  const isShort =
    node.kind === "sequence" &&
    node.items.reduce(
      (length, item) =>
        length + (item.kind === "scalar" && !item.value.includes("\n") ? item.value.length + 2 : Infinity),
      0,
    ) <= SHORT_LIST;
  if (isShort || ON_ONE_LINE.test(path)) node.style = COLLECTION_STYLE.FLOW;
  else if (node.kind === "sequence") for (const [i, item] of node.items.entries()) compact(item, `${path}/${i}`);
  else for (const { key, value } of node.items) compact(value, `${path}/${key.kind === "scalar" && key.value}`);
}

export const toYaml = (value: unknown): string =>
  dump(value, {
    schema: WRITING,
    lineWidth: -1,
    noRefs: true,
    quoteStyle: "double",
    scalarStyleRules: STYLES,
    transform: ([document]) => compact(document?.contents ?? null, ""),
  });

/** Removes a Markdown fence around the text, and keeps the line numbers. */
function withoutFence(text: string): string {
  const inside = unfenced(text);
  return inside === text ? text : `\n${inside}\n`;
}

/** One value per document. An alias shares its anchor's value, so the result may be far larger than it looks. */
export const fromYaml = (text: string): unknown[] => loadAll(withoutFence(text), { ...PARSING, schema: READING });

/**
 * Returns a function that finds a path's line in valid YAML. A missing path gets the line of its deepest existing
 * parent.
 */
export function lineFinder(whole: string): (path: Path) => number {
  const text = withoutFence(whole);
  type Spot = { offset: number; inside: Map<string, Spot> };
  const events = parseEvents(text, PARSING).values();
  function spotsInside(isMapping: boolean): Spot["inside"] {
    const inside = new Map<string, Spot>();
    let key: { name: string; offset: number } | undefined;
    for (let event = events.next().value; event && event.type !== EVENT_ID.POP; event = events.next().value) {
      let spot: Spot | undefined;
      if (event.type === EVENT_ID.DOCUMENT) spot = spotsInside(false).get("0");
      else if ("start" in event) spot = { offset: event.start, inside: spotsInside(event.type === EVENT_ID.MAPPING) };
      spot ??= { offset: "valueStart" in event ? event.valueStart : -1, inside: new Map() };
      if (isMapping && !key) {
        key = { name: event.type === EVENT_ID.SCALAR ? getScalarValue(text, event) : "", offset: spot.offset };
        continue;
      }
      inside.set(key?.name ?? String(inside.size), { ...spot, offset: key?.offset ?? spot.offset });
      key = undefined;
    }
    return inside;
  }
  const top: Spot = { offset: 0, inside: spotsInside(false) };
  return (path) => {
    let spot = top;
    for (const key of path) {
      const next = spot.inside.get(String(key));
      if (!next || next.offset < 0) break;
      spot = next;
    }
    return text.slice(0, spot.offset).split(/\r\n?|\n/).length;
  };
}
