import { type Client, DatabaseError, type QueryResult } from "pg";
import Cursor from "pg-cursor";
import { type Json, stringifyJson } from "../../core/json";
import { DEFAULTS } from "../../core/limits";
import { messageOf, Refusal } from "../../core/refusal";
import { DEFAULT_ROWS } from "../../core/source-limits";
import { numberParameters } from "../../core/sql-statement";
import { uniqueName } from "../../core/unique-name";
import type { Performer } from "../action";
import { inSession } from "./session";
import { EXACT_TYPES, parameterOf } from "./values";

/** The database gives up a little before Reins does, since its own timeout says for certain that nothing was changed. */
const SHARE_OF_TIMEOUT = 0.8;
const READ_ONLY_VIOLATION = "25006";

/** A cursor fetches no more than the limit, and takes only a single statement. */
async function fetchRows(client: Client, text: string, values: Json[], limit: number) {
  const cursor = client.query(new Cursor<Json[]>(text, values, { rowMode: "array", types: EXACT_TYPES }));
  const { fields, rows, rowCount } = await new Promise<QueryResult<Json[]>>((resolve, reject) =>
    cursor.read(limit, (error, rows, result) => (error ? reject(error) : resolve({ ...result, rows }))),
  );
  await cursor.close();
  // A join often has two columns named id.
  const names: string[] = [];
  for (const { name } of fields) names.push(uniqueName(name, (other) => names.includes(other)));
  return { rowCount, rows: rows.map((row) => Object.fromEntries(names.map((name, i) => [name, row[i]]))) };
}

function explain({ code, message, detail, hint }: DatabaseError): string {
  const advice = code === READ_ONLY_VIOLATION ? "This tool is not marked as writing." : hint;
  return [`The database refused: ${message}.`, detail, advice].filter(Boolean).join(" ");
}

export const performSql: Performer<"sql"> = async (
  { statement, writes, maxRows = DEFAULT_ROWS.sql },
  input,
  context,
) => {
  const { tool, signal, exchange } = context;
  const connection = context.connection();
  const { text, inputs } = numberParameters(statement);
  const values = inputs.map((name) => parameterOf(Object.hasOwn(input, name) ? input[name] : null));
  const body = [text, ...values.map((value, i) => `-- $${i + 1} = ${stringifyJson(value)}`)].join("\n");
  exchange.request = { method: "SQL", url: connection.baseUrl, headers: {}, body };
  const timeoutMs = Math.ceil((tool.timeoutMs ?? DEFAULTS.toolTimeoutMs) * SHARE_OF_TIMEOUT);

  return inSession(connection, signal, async (client) => {
    let committing = false;
    try {
      await client.query(`BEGIN ${writes ? "" : "READ ONLY"}; SET LOCAL statement_timeout = ${timeoutMs}`);
      const { rows, rowCount } = await fetchRows(client, text, values, maxRows + 1);
      committing = writes === true;
      if (committing) await client.query("COMMIT");
      if (rows.length > maxRows)
        return {
          text: stringifyJson({ note: `Only the first ${maxRows} rows are shown.`, rows: rows.slice(0, maxRows) }),
        };
      if (writes) return { text: stringifyJson({ rowsAffected: rowCount ?? undefined, rows }) };
      return { text: rows.length > 0 ? stringifyJson({ rows }) : "" };
    } catch (error) {
      if (error instanceof DatabaseError && error.severity !== "FATAL") return { isError: true, text: explain(error) };
      if (committing) throw error;
      throw new Refusal(
        "upstream_failed",
        `The database connection broke, and nothing was changed: ${messageOf(error)}`,
      );
    }
  });
};
