import { invalid } from "../../../core/errors";
import { isObject, type Json, stringifyJson } from "../../../core/json/json";
import { keysOfPointer } from "../../../core/json/json-pointer";
import { escapeRegExp } from "../../../core/text/words";
import { howToReadOn, type ReadResultInput } from "../../prompt/tools/read-result";
import { beginningOf, type Cut, fitRows, lengthOf, parseResult, pathTo } from "./fit-json";
import { describeCuts, roomForData, withNote } from "./notes";
import { fieldPicker, rowFilter, searchTermsOf } from "./row-filter";

/** How much of a long line is shown on each side of a match. */
const AROUND_A_MATCH = 300;

type Part = { value: Json; path: string };

/** Answers a ReadResult call from the bytes of the whole result. */
export function readPart({
  bytes,
  input,
  limit,
}: {
  bytes: Uint8Array;
  input: ReadResultInput;
  limit: number;
}): string {
  const whole = parseResult(new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes));
  const room = roomForData(limit);
  const { value, path } = input.path ? partAt(whole, input.path) : mainPart(whole, "", room);
  if (typeof value === "string") {
    if (input.where || input.fields?.length) throw invalid('This is a text, and has no fields. Use "search".');
    return searchTermsOf(input.search).length > 0 ? searchText(value, input, room) : readText(value, input, room);
  }
  if (Array.isArray(value)) return readRows(value, (i) => pathTo(path, i), input, room);
  if (!isObject(value)) return stringifyJson(value);
  const filters = input.offset || input.search || input.where;
  if (!filters && lengthOf(value, room) <= room) return stringifyJson(fieldPicker([value], input.fields)(value));
  const keys = Object.keys(value);
  const rows = Object.entries(value).map(
    ([_key, item]): Json => (isObject(item) ? { _key, ...item } : { _key, _value: item }),
  );
  return readRows(rows, (i) => pathTo(path, keys[i] as string), input, room);
}

function partAt(whole: Json, pointer: string): Part {
  let part: Part = { value: whole, path: "" };
  if (pointer === "/") return part;
  for (const key of keysOfPointer(pointer.startsWith("/") ? pointer : `/${pointer}`)) {
    const { value, path } = part;
    // The model was shown a bare list under "rows", and an object's plain values under "_value".
    if (key === "rows" ? value === whole && Array.isArray(value) : key === "_value" && !isObject(value)) continue;
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, key))
      throw invalid(`The result has nothing at ${pointer}. Leave "path" out to read its largest part.`);
    part = { value: (value as Record<string, Json>)[key] as Json, path: pathTo(path, key) };
  }
  return part;
}

/** Follows the largest field down to a list, a text, or an object in which no field is much larger than the others. */
function mainPart(value: Json, path: string, room: number): Part {
  if (!isObject(value)) return { value, path };
  const fields = Object.entries(value).map(([key, item]) => ({ key, item, length: lengthOf(item, room * 20) }));
  const total = fields.reduce((sum, { length }) => sum + length, 0);
  const largest = fields.reduce((a, b) => (b.length > a.length ? b : a), { key: "", item: null, length: 0 });
  return largest.length > total / 4 ? mainPart(largest.item, pathTo(path, largest.key), room) : { value, path };
}

function readRows(all: Json[], pathOfRow: (i: number) => string, input: ReadResultInput, room: number): string {
  const { offset = 0, where, search } = input;
  const passes = rowFilter(all, input);
  const picked = fieldPicker(all, input.fields);
  const matching = [...all.keys()].filter((i) => passes(all[i] as Json));
  function* fromOffset() {
    for (const i of matching.slice(offset)) yield picked(all[i] as Json);
  }
  const cuts: Cut[] = [];
  const rows = fitRows(fromOffset(), room, (i) => pathOfRow(matching[offset + i] as number), cuts);
  const end = offset + rows.length;
  const note = [
    where || search ? `${matching.length} of the ${all.length} rows match.` : `There are ${all.length} rows.`,
    rows.length > 0 ? `Shown: ${offset + 1} to ${end}.` : matching.length > 0 && "The offset is past the last of them.",
    end < matching.length && howToReadOn({ ...input, offset: end }),
    cuts.length > 0 && `${describeCuts(cuts)} Give that as "path" to read it.`,
  ];
  return withNote({ text: stringifyJson(rows), isJson: true }, "note", note.filter(Boolean).join(" "));
}

function readText(text: string, input: ReadResultInput, room: number): string {
  const { offset = 0 } = input;
  if (offset >= text.length && offset > 0) throw invalid(`The text has only ${text.length} characters.`);
  const part = beginningOf(text.slice(offset), room).toWellFormed();
  const end = offset + part.length;
  const onward = end < text.length ? howToReadOn({ ...input, offset: end }) : "This is the end.";
  return withNote({ text: part, isJson: false }, "note", `Characters ${offset} to ${end} of ${text.length}. ${onward}`);
}

/** The lines that hold every word. Of a very long line, only what is near a match counts. */
function* passagesOf(text: string, words: string[], around: number) {
  const patterns = words.map(escapeRegExp);
  const tests = patterns.map((pattern) => new RegExp(pattern, "i"));
  const first = new RegExp(patterns[0] as string, "gi");
  for (let match = first.exec(text); match; match = first.exec(text)) {
    const before = text.slice(Math.max(0, match.index - around), match.index);
    const offset = match.index - before.length + before.lastIndexOf("\n") + 1;
    const [line = ""] = text.slice(offset, first.lastIndex + around).split("\n", 1);
    if (!tests.every((test) => test.test(line))) continue;
    yield { offset, text: line.toWellFormed() };
    first.lastIndex = offset + line.length;
  }
}

function searchText(text: string, input: ReadResultInput, room: number): string {
  const rows = [];
  let [count, left] = [0, room];
  let next: number | undefined;
  for (const passage of passagesOf(text, searchTermsOf(input.search), AROUND_A_MATCH)) {
    count++;
    if (next !== undefined || passage.offset < (input.offset ?? 0)) continue;
    left -= lengthOf(passage, left) + 1;
    if (left < 0 && rows.length > 0) next = passage.offset;
    else rows.push(passage);
  }
  const note = [
    `${count} lines match. Shown: ${rows.length}.`,
    rows.length > 0 && 'To read from one of them, give its "offset" and no "search".',
    next !== undefined && howToReadOn({ ...input, offset: next }),
  ];
  return withNote({ text: stringifyJson(rows), isJson: true }, "note", note.filter(Boolean).join(" "));
}
