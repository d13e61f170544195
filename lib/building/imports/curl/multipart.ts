import { invalid } from "../../../core/errors";

/** One field of a multipart body. */
export type Part = { name: string; text: string; contentType?: string; filename?: string };

/** A value in quotes, or up to the next semicolon. */
const WORD = String.raw`\s*(?:"((?:[^"\\]|\\.)*)"[^;]*|([^;]*))`;
const VALUE = new RegExp(`^${WORD}`, "s");
/** The value of `type=` includes the parameters after it, such as a charset. */
const SETTING = new RegExp(String.raw`;\s*(?:type=((?:(?!;\s*(?:filename|headers|encoder)=).)*)|(\w+)=${WORD})`, "gis");

const textOf = (quoted: string | undefined, bare = "") => quoted?.replace(/\\(["\\])/g, "$1") ?? bare.trim();

/** What `-F name=field` sends. */
export function partOfOption(name: string, field: string): Part {
  if (field.startsWith("(")) throw invalid(`The command nests parts in ${name}, which a tool cannot do.`);
  const [value = "", quoted, bare] = field.match(VALUE) ?? [];
  const part: Part = { name, text: textOf(quoted, bare) };
  for (const [, type, setting = "", ...word] of field.slice(value.length).matchAll(SETTING)) {
    if (type) part.contentType = type.trim();
    if (/^filename$/i.test(setting)) part.filename = textOf(word[0], word[1]);
    if (/^(headers|encoder)$/i.test(setting))
      throw invalid(`The command sets ${setting}= on ${name}, which a tool cannot do.`);
  }
  return part;
}

/** The fields of a raw multipart body, which is how browsers copy a FormData. */
export async function partsOfBody(type: string, text: string): Promise<Part[]> {
  // A command for cmd.exe cannot hold a carriage return.
  const body = text.includes("\r\n") ? text : text.replaceAll("\n", "\r\n");
  const form = await new Response(body, { headers: { "content-type": type } }).formData().catch(() => {
    throw invalid("The command's multipart body cannot be read. Was all of it copied?");
  });
  const parts = [...form].map(async ([name, value]): Promise<Part> => {
    if (typeof value === "string") return { name, text: value };
    // Browsers leave a file's content out of the command.
    if (value.name && value.size === 0) throw invalid(`The command uploads ${value.name}, which a tool cannot do.`);
    return { name, text: await value.text(), contentType: value.type, filename: value.name };
  });
  return Promise.all(parts);
}
