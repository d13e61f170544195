import { type CustomTypesConfig, types } from "pg";
import { parseJson } from "../../../core/json/json";

const { BOOL, INT2, INT4, INT8, FLOAT4, FLOAT8, JSON: JSON_TEXT, JSONB } = types.builtins;
const TEXT_ARRAY = 1009;

/** The arrays of boolean, smallint, integer, text, varchar, bigint and uuid. */
const PLAIN_ARRAYS = [1000, 1005, 1007, TEXT_ARRAY, 1015, 1016, 2951];

/** The rest stays as PostgreSQL wrote it: the driver would shift dates by this server's time zone. */
function parserOf(oid: number): (text: string) => unknown {
  if ([INT2, INT4, INT8, JSON_TEXT, JSONB].includes(oid)) return parseJson;
  if ([FLOAT4, FLOAT8].includes(oid)) return (text) => (Number.isFinite(Number(text)) ? Number(text) : text);
  return oid === BOOL || PLAIN_ARRAYS.includes(oid) ? types.getTypeParser(oid) : String;
}

export const EXACT_TYPES = { getTypeParser: parserOf } as CustomTypesConfig;
