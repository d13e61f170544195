import type { Client, Connection } from "pg";
import { type Json, stringifyJson } from "../../../core/json/json";

/** A domain has the category and the output function of the type that it is based on. */
const ARRAY_TYPES = `
  SELECT list.oid, item.typoutput::text IN ('json_out', 'jsonb_out') AS "holdsJson"
  FROM pg_catalog.pg_type list LEFT JOIN pg_catalog.pg_type item ON item.oid = list.typelem
  WHERE list.oid = ANY($1) AND list.typcategory = 'A'`;

/** The type that the database expects of each parameter. The driver has no call for this, so it is asked directly. */
function parameterTypes(client: Client, text: string): Promise<number[]> {
  return new Promise((resolve, reject) => {
    let types: number[] = [];
    const description = {
      submit(connection: Connection) {
        connection.once("parameterDescription", ({ dataTypeIDs }) => {
          types = dataTypeIDs;
        });
        connection.parse({ name: "", text, types: [] }, true);
        connection.describe({ type: "S" }, true);
        connection.sync();
      },
      handleRowDescription() {},
      handleError: reject,
      handleReadyForQuery: () => resolve(types),
    };
    client.query(description);
  });
}

const asJson = (value: Json): Json => (typeof value === "object" && value !== null ? stringifyJson(value) : value);

const asArray = (value: Json): Json => (Array.isArray(value) ? value.map(asArray) : asJson(value));

/** An object is JSON. A list is an array where the statement takes one, and JSON anywhere else. */
export async function parametersOf(client: Client, text: string, values: Json[]): Promise<Json[]> {
  if (!values.some(Array.isArray)) return values.map(asJson);
  const types = await parameterTypes(client, text);
  const { rows: arrays } = await client.query<{ oid: number; holdsJson: boolean }>(ARRAY_TYPES, [types]);
  return values.map((value, i) => {
    const array = arrays.find(({ oid }) => oid === types[i]);
    return array && Array.isArray(value) ? value.map(array.holdsJson ? asJson : asArray) : asJson(value);
  });
}
