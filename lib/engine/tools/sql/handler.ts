import { DatabaseError } from "pg";
import { messageOf, NotSentError } from "../../../core/errors";
import { stringifyJson } from "../../../core/json/json";
import { DEFAULT_ROWS, DEFAULTS } from "../../../core/limits";
import { numberParameters } from "../../../core/tools/sql";
import type { ActionHandler } from "../action";
import { schemaIn } from "./address";
import { parametersOf } from "./parameters";
import { readFirstRows, recordsOf, runToTheEnd } from "./rows";
import { inSession } from "./session";

/** The database times out a little before Reins does, because its own timeout proves that nothing was changed. */
const SHARE_OF_TIMEOUT = 0.8;
const READ_ONLY_VIOLATION = "25006";

/**
 * The codes of a lost connection or a failing server. After one of these, a commit may still have succeeded. The
 * error's severity cannot be used instead, because servers translate it.
 */
const CONNECTION_OR_SERVER_FAILURE = /^(08|57P|58|XX|53|40003)/;

function explain({ code, message, detail, hint }: DatabaseError): string {
  const advice = code === READ_ONLY_VIOLATION ? "This tool is not marked as writing." : hint;
  return [`The database refused: ${message}.`, detail, advice].filter(Boolean).join(" ");
}

export const handleSqlAction: ActionHandler<"sql"> = async (
  { statement, writes, maxRows = DEFAULT_ROWS.sql },
  input,
  context,
) => {
  const { tool, signal, exchange } = context;
  const connection = context.connection();
  const { text, inputs } = numberParameters(statement);
  const values = inputs.map((name) => (Object.hasOwn(input, name) ? (input[name] ?? null) : null));
  const body = [text, ...values.map((value, i) => `-- $${i + 1} = ${stringifyJson(value)}`)].join("\n");
  exchange.request = { method: "SQL", url: connection.baseUrl, headers: {}, body };
  const timeoutMs = Math.ceil((tool.timeoutMs ?? DEFAULTS.toolTimeoutMs) * SHARE_OF_TIMEOUT);
  const schema = schemaIn(connection);

  return inSession(connection, signal, async (client) => {
    let committing = false;
    try {
      await client.query(`BEGIN ${writes ? "" : "READ ONLY"}; SET LOCAL statement_timeout = ${timeoutMs}`);
      if (schema) await client.query("SELECT set_config('search_path', $1, true)", [schema]);
      const parameters = await parametersOf(client, text, values);
      const fetched = await (writes ? runToTheEnd : readFirstRows)(client, text, parameters, maxRows + 1);
      const rows = recordsOf(fetched).slice(0, maxRows);
      const note = fetched.rows.length > maxRows ? `Only the first ${maxRows} rows are shown.` : undefined;
      if (!writes) return { text: rows.length > 0 ? stringifyJson({ note, rows }) : "" };
      committing = true;
      await client.query("COMMIT");
      return { text: stringifyJson({ rowsAffected: fetched.rowCount ?? undefined, note, rows }) };
    } catch (error) {
      if (error instanceof DatabaseError && !(committing && CONNECTION_OR_SERVER_FAILURE.test(error.code ?? "")))
        return { isError: true, text: explain(error) };
      if (committing) throw error;
      throw new NotSentError(
        "upstream_failed",
        `The database connection broke, and nothing was changed: ${messageOf(error)}`,
      );
    }
  });
};
