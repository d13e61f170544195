import type { Upload } from "../../building/imports/table/options";
import { type ChoiceQuestion, MAX_QUESTIONS } from "../../core/definitions/test";
import { invalid, ReinsError } from "../../core/errors";
import { isObject, type Json, tryParseJson } from "../../core/json/json";
import type { Table } from "../../core/tools/table";
import { inThread } from "../../platform/threads/pool";

const QUESTION = /^(questions?|text|input|message)$/i;
const EXPECTED = /^(expected([ _]?tool)?|tool)$/i;

type Row = { place: string; fields: [name: string, value: Json][] };

function rowsOfLines(content: string): Row[] {
  const text = new TextDecoder().decode(Buffer.from(content, "base64"));
  const list = tryParseJson(text);
  if (Array.isArray(list))
    return list.map((record, i) => ({ place: `Question ${i + 1}`, fields: Object.entries(record ?? {}) }));
  return text.split(/\r\n?|\n/).flatMap((line, i) => {
    if (!line.trim()) return [];
    const record = tryParseJson(line);
    if (!isObject(record))
      throw invalid(`Line ${i + 1} is not a JSON object. JSON Lines has one on each line, in UTF-8.`);
    return { place: `Line ${i + 1}`, fields: Object.entries(record) };
  });
}

async function rowsOfTable(upload: Upload): Promise<Row[]> {
  const read = await inThread("readTable", upload);
  if ("problem" in read) throw invalid(read.problem);
  const { columns, rows }: Table = JSON.parse(read.table.json);
  return rows.map((cells, i) => ({
    place: `Question ${i + 1}`,
    fields: columns.map(({ name }, column) => [name, cells[column] ?? null]),
  }));
}

/** Questions from a table or from JSON Lines. An expected tool that the agent lacks is refused, since it could never be picked. */
export async function readQuestions(
  upload: Pick<Upload, "file" | "content">,
  tools: string[],
): Promise<ChoiceQuestion[]> {
  const rows = /\.(jsonl?|ndjson)$/i.test(upload.file) ? rowsOfLines(upload.content) : await rowsOfTable(upload);
  if (rows.length === 0) throw invalid("The file is empty.");
  if (rows.length > MAX_QUESTIONS)
    throw new ReinsError("too_large", `The file has ${rows.length} questions, and the limit is ${MAX_QUESTIONS}.`);
  return rows.map(({ place, fields }) => {
    const [text, label] = [QUESTION, EXPECTED].map((pattern) => fields.find(([name]) => pattern.test(name))?.[1]);
    if (text === undefined || label === undefined) {
      throw invalid(
        `${place} needs the fields "question" and "expected", but has ${fields.map(([name]) => `"${name}"`).join(", ")}.`,
      );
    }
    if (typeof text !== "string" || !text.trim()) throw invalid(`${place} has no text as its question.`);
    const wanted = String(label ?? "")
      .trim()
      .normalize();
    const expected =
      tools.find((tool) => tool === wanted) ?? tools.find((tool) => tool.toLowerCase() === wanted.toLowerCase());
    if (!expected && !/^(none|no tool|)$/i.test(wanted))
      throw invalid(`${place} expects "${wanted}", which is not a tool of this agent. For no tool, write "none".`);
    return { text: text.trim(), expected: expected ?? null };
  });
}
