import { type Client, type CustomTypesConfig, Query, type QueryResult, types } from "pg";
import Cursor from "pg-cursor";
import { type Json, type JsonObject, parseJson } from "../../../core/json/json";
import { uniqueName } from "../../../core/text/unique-name";

const { BOOL, INT2, INT4, INT8, FLOAT4, FLOAT8, JSON: JSON_TEXT, JSONB } = types.builtins;
const TEXT_ARRAY = 1009;

/** The arrays of boolean, smallint, integer, text, varchar, bigint and uuid. */
const PLAIN_ARRAYS = [1000, 1005, 1007, TEXT_ARRAY, 1015, 1016, 2951];

/** Other types stay as PostgreSQL's text, because the driver would shift dates by this server's time zone. */
function parserOf(oid: number): (text: string) => unknown {
  if ([INT2, INT4, INT8, JSON_TEXT, JSONB].includes(oid)) return parseJson;
  if ([FLOAT4, FLOAT8].includes(oid)) return (text) => (Number.isFinite(Number(text)) ? Number(text) : text);
  return oid === BOOL || PLAIN_ARRAYS.includes(oid) ? types.getTypeParser(oid) : String;
}

const EXACT_TYPES = { getTypeParser: parserOf } as CustomTypesConfig;

type Fetched = QueryResult<Json[]>;
type Fetch = (client: Client, text: string, values: Json[], limit: number) => Promise<Fetched>;

const FORMAT = { rowMode: "array", types: EXACT_TYPES } as const;

/** Stops the statement once it has given `limit` rows. A cursor takes only a single statement. */
export const readFirstRows: Fetch = async (client, text, values, limit) => {
  const cursor = client.query(new Cursor<Json[]>(text, values, FORMAT));
  const fetched = await new Promise<Fetched>((resolve, reject) =>
    cursor.read(limit, (error, rows, result) => (error ? reject(error) : resolve({ ...result, rows }))),
  );
  await cursor.close();
  return fetched;
};

/** Runs the whole statement, since each of its rows may change something, and keeps the first `limit` of them. */
export const runToTheEnd: Fetch = (client, text, values, limit) =>
  new Promise((resolve, reject) => {
    const rows: Json[][] = [];
    // The extended protocol takes only a single statement.
    const config = { text, values, queryMode: "extended", ...FORMAT };
    client
      .query(new Query<Json[]>(config))
      .on("row", (row) => rows.length < limit && rows.push(row))
      .on("error", reject)
      .on("end", (result) => resolve({ ...result, rows }));
  });

export function recordsOf({ fields, rows }: Fetched): JsonObject[] {
  // A join often has two columns named id.
  const names: string[] = [];
  for (const { name } of fields) names.push(uniqueName(name, (other) => names.includes(other)));
  return rows.map((row) => Object.fromEntries(names.map((name, i) => [name, row[i] ?? null])));
}
