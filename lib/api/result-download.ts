import { ReinsError } from "../core/errors";
import { resultIdOf } from "../engine/prompt/tools/read-result";
import { Download } from "../platform/http/download";
import type { Database } from "../store/database";
import { openFile } from "../store/files";

async function beginsAsJson(db: Database, id: string): Promise<boolean> {
  for await (const part of (await openFile(db, id)).parts)
    return /^\s*(\{|\[\s*[[{"\d])/.test(new TextDecoder().decode(part.subarray(0, 100)));
  return false;
}

/** A file is served only through a run that holds it, so that knowing the file's id gives no access. */
export async function resultDownload(db: Database, runId: string, fileId: string): Promise<Download> {
  if (!(await db.runFile.count({ where: { runId, fileId } })))
    throw new ReinsError("not_found", `No run with the id "${runId}" has that file.`);
  const { parts } = await openFile(db, fileId);
  const isJson = await beginsAsJson(db, fileId);
  const name = `result-${resultIdOf(fileId)}.${isJson ? "json" : "txt"}`;
  return new Download(name, isJson ? "application/json" : "text/plain; charset=utf-8", parts);
}
