import { z } from "zod";
import { SOURCE_LIMITS } from "../../../core/limits";

const BASE64_GROWTH = 4 / 3;

export const uploadSchema = z.strictObject({
  file: z.string().min(1).max(255).describe("The file's name. Its ending tells a workbook from text."),
  content: z
    .string()
    .max(
      Math.ceil(SOURCE_LIMITS.tableBytes * BASE64_GROWTH) + 4,
      `A file can be ${SOURCE_LIMITS.tableBytes / 2 ** 20} MB at most`,
    )
    .describe("The file, in base64."),
  sheet: z.string().optional().describe("By default the fullest visible one."),
  headerRow: z.int().nonnegative().optional().describe("The row with the column names, from 1; 0 if there is none."),
  dateOrder: z.enum(["day-first", "month-first"]).optional().describe("Needed if the file does not show it."),
  decimalMark: z.enum([".", ","]).optional().describe("Needed if the file does not show it."),
  encoding: z.string().optional().describe("Of a text file. By default UTF-8, or UTF-16 if the file is marked so."),
  textColumns: z.array(z.string()).optional().describe("Columns to keep as text, whatever they look like."),
});

export type Upload = z.infer<typeof uploadSchema>;
