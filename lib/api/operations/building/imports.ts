import { z } from "zod";
import { applyImport } from "../../../building/imports/apply";
import type { ImportContents } from "../../../building/imports/candidate";
import { readMcp } from "../../../building/imports/mcp";
import { fetchDocument } from "../../../building/imports/openapi/fetch";
import { earlierConnection, planImport } from "../../../building/imports/plan";
import { progressOf, withProgress } from "../../../building/imports/progress";
import type { Connection } from "../../../core/definitions/connection";
import { json, name, tags } from "../../../core/definitions/fields";
import { invalid, ReinsError } from "../../../core/errors";
import { confirmTextOf } from "../../../core/run/approvals";
import { inThread } from "../../../platform/threads/pool";
import type { Catalog } from "../../../store/definitions/catalog";
import { ofKind } from "../../../store/definitions/references";
import { operation, TAKES_A_FILE } from "../../operation";
import { curl } from "./curl";

const SUMMARY_LENGTH = 2000;

const changes = z.array(
  z.object({
    path: z.array(z.string()),
    before: json.optional(),
    after: json.optional(),
    kept: z.boolean().describe("You changed it too, and your version stays."),
  }),
);

const notImported = {
  skipped: z.array(z.object({ operation: z.string(), reason: z.string() })),
  removed: z.array(z.string()).describe("Tools imported earlier that the source no longer has. They are not deleted."),
};

const preview = z.object({
  ...notImported,
  operations: z.array(
    z.object({
      operation: z.string(),
      name: z.string(),
      description: z.string(),
      tags: z.array(z.string()),
      asks: z.boolean(),
      status: z.enum(["new", "changed", "unchanged"]),
      changes,
    }),
  ),
});

const importResult = z.object({
  tools: z.array(z.string()),
  changed: z.array(z.object({ name: z.string(), changes })),
  ...notImported,
});

const choices = {
  connection: name,
  tags: tags.optional().describe("Added to every tool, along with the source's own tags."),
  operations: z.array(z.string()).optional().describe("Which to import, as the preview names them. By default all."),
};

const openApiSource = {
  document: z.string().optional().describe("OpenAPI 2.0, 3.0 or 3.1, as JSON or YAML."),
  url: z
    .url({ protocol: /^https?$/, error: "Expected an address that starts with http:// or https://" })
    .optional()
    .describe("Where the document is. It is fetched unless `document` is given."),
  progress: z
    .string()
    .max(100)
    .optional()
    .describe("An id of your choice. GET /imports/progress/{id} then reports the progress."),
};

function previewOf(catalog: Catalog, contents: ImportContents, connection?: string) {
  const { planned, ...plan } = planImport(catalog, contents, { connection });
  const operations = planned.map(({ tool, ...item }) => ({
    ...item,
    description: tool.description.slice(0, SUMMARY_LENGTH),
    tags: tool.tags,
    asks: confirmTextOf({ ...tool, name: item.name }) !== undefined,
  }));
  return { ...plan, operations };
}

async function readSource({ document, url, progress: id }: { document?: string; url?: string; progress?: string }) {
  const text = document ?? (url && (await fetchDocument(url)));
  if (text === undefined) throw invalid("Give the document, or its url.");
  const contents = await withProgress(id, (progress) =>
    inThread("readOpenApi", { text, address: url, progress }, { timeoutMs: 300_000 }),
  );
  return { ...contents, text };
}

export const imports = {
  ...curl,

  previewOpenApi: operation("builder", "POST /previews/openapi", "List what importing an OpenAPI document would do")
    .meta(TAKES_A_FILE)
    .input(
      z.strictObject({ ...openApiSource, connection: name.optional().describe("To compare with an earlier import.") }),
    )
    .output(
      preview.extend({
        title: z.string(),
        connection: z
          .custom<Connection>()
          .meta({ type: "object", description: "The connection's fields that the document specifies." }),
        importedThrough: z.string().optional().describe("The connection that it was compared with."),
        document: z.string().optional().describe("What was fetched."),
      }),
    )
    .handler(async ({ input, context: { catalog } }) => {
      const { text, ...contents } = await readSource(input);
      const { title, connection } = contents;
      const importedThrough = input.connection ?? earlierConnection(catalog, contents, connection.baseUrl);
      const document = input.document === undefined ? text : undefined;
      return { ...previewOf(catalog, contents, importedThrough), title, connection, importedThrough, document };
    }),

  openApi: operation("builder", "POST /imports/openapi", "Create or update tools from an OpenAPI document")
    .meta(TAKES_A_FILE)
    .input(z.strictObject({ ...choices, ...openApiSource }))
    .output(importResult)
    .handler(async ({ input, context: { catalog } }) => {
      ofKind(catalog.get("connection", input.connection), "http");
      return applyImport(catalog, await readSource(input), input);
    }),

  progress: operation("builder", "GET /imports/progress/{id}", "How many operations a running import has checked")
    .input(z.object({ id: z.string() }))
    .output(z.object({ done: z.int(), total: z.int() }))
    .handler(({ input }) => progressOf(input.id)),

  previewMcp: operation("builder", "POST /previews/mcp", "List an MCP server's tools, and what changed in them")
    .input(z.strictObject({ connection: name }))
    .output(preview.extend({ digest: z.string() }))
    .handler(async ({ input: { connection }, context: { catalog, disconnected } }) => {
      const contents = await readMcp(ofKind(catalog.get("connection", connection), "mcp"), disconnected());
      return { ...previewOf(catalog, contents, connection), digest: contents.digest };
    }),

  mcp: operation("builder", "POST /imports/mcp", "Create or update tools from an MCP server")
    .input(
      z.strictObject({
        ...choices,
        digest: z
          .string()
          .optional()
          .describe("The `digest` of a preview. Nothing is imported if the server changed since."),
      }),
    )
    .output(importResult)
    .handler(async ({ input, context: { catalog, disconnected } }) => {
      const contents = await readMcp(ofKind(catalog.get("connection", input.connection), "mcp"), disconnected());
      if (input.digest && input.digest !== contents.digest)
        throw new ReinsError("conflict", "The server changed its tools after the preview. Look at them again.");
      return applyImport(catalog, contents, { tags: [input.connection], ...input });
    }),
};
