import type { Connection } from "../../../core/definitions/connection";
import { invalid, messageOf } from "../../../core/errors";
import type { ImportContents } from "../candidate";
import { checkCandidates } from "../check-candidates";
import type { Progress } from "../progress";
import { credentialsIn, serverIn } from "./connection";
import { OutsideReference, objectIn, textIn } from "./nodes";
import { operationsOf } from "./operations";
import { parseDocument } from "./parse";
import { upgraded } from "./swagger";
import { toolFor } from "./to-tool";

type Source = { text: string; address?: string; progress?: Progress };

const splitAcrossFiles = ({ ref }: OutsideReference) =>
  invalid(
    `This is only the root of a document that is split across several files: its operations are in others, such as ${ref}. Bundle them into one file, for example with "npx @redocly/cli bundle", and import that.`,
  );

/** Reads a document into validated tool candidates and a suggested connection. */
export async function readOpenApi({
  text,
  address,
  progress,
}: Source): Promise<ImportContents & { connection: Connection }> {
  const parsed = parseDocument(text);
  const asWritten = { document: parsed, found: operationsOf(parsed) };
  const { document, found } = parsed.openapi
    ? asWritten
    : upgraded(parsed, asWritten.found, address ? new URL(address) : undefined);
  const operations = found.flatMap((one) => ("operation" in one ? [one.operation] : []));
  const main =
    serverIn(document.servers, address) ??
    serverIn(operations[0]?.servers, address) ??
    serverIn([{ url: "/" }], address) ??
    "";

  const contents: ImportContents = { title: textIn(objectIn(document.info).title).trim(), candidates: [], skipped: [] };
  const errors: unknown[] = [];
  for (const one of found) {
    const operation = `${one.method} ${one.path}`;
    try {
      if ("error" in one) throw one.error;
      const own = serverIn(one.operation.servers, address) ?? main;
      const isBelow = `${own}/`.startsWith(`${main}/`) && URL.canParse(own) === URL.canParse(main);
      const path = (isBelow ? own.slice(main.length) : "") + one.path;
      contents.candidates.push({
        operation,
        ...toolFor(document, one.method, path, one),
        ...(!isBelow && { server: own }),
      });
    } catch (error) {
      errors.push(error);
      contents.skipped.push({ operation, reason: messageOf(error) });
    }
  }
  const outside = errors.find((error) => error instanceof OutsideReference);
  if (outside && operations.length === 0) throw splitAcrossFiles(outside);
  const credentials = credentialsIn(document, operations, URL.canParse(main) ? `${main}/` : undefined);
  return {
    ...(await checkCandidates({ contents, progress })),
    connection: { kind: "http", baseUrl: main, ...credentials },
  };
}
