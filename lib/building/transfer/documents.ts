import { z } from "zod";
import { timeZone } from "../../channels/shapes";
import type { Column } from "../../core/definitions/actions";
import { agentSchema, audienceSchema } from "../../core/definitions/agent";
import { chatLinkSchema } from "../../core/definitions/chat-link";
import { name } from "../../core/definitions/fields";
import { MAX_QUESTIONS, questionSchema, testSchema } from "../../core/definitions/test";
import { type Tool, toolSchema } from "../../core/definitions/tool";
import { scheduleSchema, webhookSchema } from "../../core/definitions/trigger";
import { isObject } from "../../core/json/json";
import { SOURCE_LIMITS } from "../../core/limits";
import type { Cell } from "../../core/tools/table";
import type { Item } from "./items";
import type { Path } from "./yaml";

// A YAML document holds a `kind`, a `name`, and the body of that kind's PUT operation.

const questions = z.array(questionSchema).max(MAX_QUESTIONS);

const cell = z.union([z.string(), z.number(), z.boolean(), z.null(), z.bigint().transform(Number)]);

const CELL_TYPES: Record<Column["type"], string> = {
  text: "string",
  date: "string",
  number: "number",
  boolean: "boolean",
};

function problemWithRow(row: Cell[], columns: Column[]): string | undefined {
  if (row.length !== columns.length) return `Expected ${columns.length} cells, one for each column`;
  const mismatch = columns.find(({ type }, i) => row[i] !== null && typeof row[i] !== CELL_TYPES[type]);
  return mismatch && `The column "${mismatch.name}" is of the type ${mismatch.type}, and this row's cell is not`;
}

const toolDocument = toolSchema
  .extend({ kind: z.literal("tool"), name, rows: z.array(z.array(cell)).max(SOURCE_LIMITS.tableRows).optional() })
  .superRefine(({ action, rows }, context) => {
    const refuse = (message: string, ...path: Path) => context.addIssue({ code: "custom", message, path });
    if (action.kind !== "table") return void (rows && refuse("Only a table tool has rows", "rows"));
    if (!rows) return refuse("A table tool needs its rows", "rows");
    for (const [i, row] of rows.entries()) {
      const problem = problemWithRow(row, action.columns);
      if (problem) refuse(problem, "rows", i);
    }
  });

const triggerWith = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.discriminatedUnion("kind", [webhookSchema.extend(shape), scheduleSchema.extend(shape)]);

/** A field that is left out stays as it is stored. */
const channelsDocument = z.strictObject({
  kind: z.literal("channels"),
  agent: name,
  audience: audienceSchema.optional(),
  // A union would hide which of the settings is wrong.
  chat: z
    .custom((value) => value === false || isObject(value), "Expected the link's settings, or false to turn it off")
    .transform((value): unknown => value || null)
    .pipe(chatLinkSchema.nullable())
    .optional(),
  triggers: z.array(triggerWith({ name, timeZone })).optional(),
});

const documentSchema = z.discriminatedUnion(
  "kind",
  [
    agentSchema.extend({ kind: z.literal("agent"), name }),
    toolDocument,
    z.strictObject({
      kind: z.literal("tests"),
      agent: name,
      tests: z.array(testSchema.extend({ name })).default([]),
      questions: questions.optional(),
    }),
    channelsDocument,
  ],
  "Expected `kind: agent`, `kind: tool`, `kind: tests` or `kind: channels`",
);

/** A table's id and size follow from its rows, so a file leaves them out. The id is known once the rows are stored. */
function withTableFilledIn(document: unknown): unknown {
  if (!isObject(document) || !isObject(document.action) || document.action.kind !== "table") return document;
  const rows = Array.isArray(document.rows) ? document.rows.length : 0;
  return { ...document, action: { ...document.action, table: "unsaved", rows } };
}

export const parseDocument = (document: unknown) =>
  documentSchema.safeParse(withTableFilledIn(document), {
    error: ({ code, input }) => (code === "invalid_type" && input === undefined ? "This field is needed" : undefined),
  });

function channelsIn({ agent, audience, chat, triggers = [] }: z.infer<typeof channelsDocument>): [Item, Path][] {
  const items = triggers.map(({ name, ...spec }, i): [Item, Path] => [
    { kind: "trigger", agent, name, spec },
    ["triggers", i],
  ]);
  if (audience) items.push([{ kind: "audience", agent, name: agent, spec: audience }, ["audience"]]);
  if (chat !== undefined) items.push([{ kind: "chat", agent, name: agent, spec: chat }, ["chat"]]);
  return items;
}

/** The items in a document, each with its path there. */
export function itemsOf(document: z.infer<typeof documentSchema>): [Item, Path][] {
  if (document.kind === "agent") {
    const { kind, name, ...spec } = document;
    return [[{ kind, name, spec }, []]];
  }
  if (document.kind === "tool") {
    const { kind, name, rows, ...spec } = document;
    return [[{ kind, name, spec, rows }, []]];
  }
  if (document.kind === "channels") return channelsIn(document);
  const { agent, tests, questions } = document;
  const items = tests.map(({ name, ...spec }, i): [Item, Path] => [{ kind: "test", agent, name, spec }, ["tests", i]]);
  return questions ? [...items, [{ kind: "questions", agent, name: agent, spec: questions }, ["questions"]]] : items;
}

const SCHEMAS = {
  agent: agentSchema,
  tool: toolSchema,
  test: testSchema,
  questions,
  trigger: triggerWith({}),
  chat: chatLinkSchema,
  audience: audienceSchema,
};

/**
 * An item's fields as a file has them. Parsing with zod puts them in a fixed order, but keeps the order in a JSON
 * Schema.
 */
export function fieldsOf(item: Item): object {
  const { kind, name } = item;
  const spec = SCHEMAS[kind].safeParse(item.spec).data ?? item.spec ?? {};
  if (kind === "questions" || kind === "chat" || kind === "audience") return spec;
  if (kind === "test" || kind === "trigger") return { name, ...spec };
  if (item.kind !== "tool" || item.spec.action.kind !== "table") return { kind, name, ...spec };
  const { table, rows, ...action } = (spec as Tool).action as typeof item.spec.action;
  return { kind, name, ...spec, action, rows: item.rows };
}
