import { z } from "zod";
import { type Upload, uploadSchema } from "../../../building/imports/table/options";
import { type ActionOf, columnSchema } from "../../../core/definitions/actions";
import { jsonObject } from "../../../core/definitions/fields";
import { invalid } from "../../../core/errors";
import { tableSchemaOf } from "../../../core/tools/table";
import { inThread } from "../../../platform/threads/pool";
import { operation, TAKES_A_FILE } from "../../operation";

const read = (upload: Upload) => inThread("readTable", upload, { timeoutMs: 60_000 });

const preview = z.object({
  headerRow: z.int(),
  columns: z.array(columnSchema),
  rows: z.int(),
  sample: z.array(z.array(z.union([z.string(), z.number(), z.boolean(), z.null()]))),
  notes: z.array(z.string()).describe("What was left out or assumed."),
});

export const tables = {
  preview: operation("builder", "POST /previews/table", "Show how a CSV or XLSX file would be read")
    .meta(TAKES_A_FILE)
    .input(uploadSchema)
    .output(z.object({ sheets: z.array(z.string()), table: preview.optional(), problem: z.string().optional() }))
    .handler(({ input }) => read(input)),

  save: operation("builder", "POST /tables", "Store a file's rows, and get the action and inputs of a tool for them")
    .meta(TAKES_A_FILE)
    .input(uploadSchema)
    .output(z.object({ action: z.custom<ActionOf<"table">>().meta({ type: "object" }), inputSchema: jsonObject }))
    .handler(async ({ input, context: { catalog } }) => {
      const parsed = await read(input);
      if ("problem" in parsed) throw invalid(parsed.problem);
      const { json, columns, rows } = parsed.table;
      const table = await catalog.tables.save(json);
      return { action: { kind: "table", table, file: input.file, rows, columns }, inputSchema: tableSchemaOf(columns) };
    }),
};
