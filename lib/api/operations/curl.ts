import { z } from "zod";
import { checkTool, checkToolName } from "../../catalog/checks";
import { nameTaken } from "../../catalog/edits";
import { ofKind } from "../../catalog/references";
import { connectionKeepingSecret, publicConnection } from "../../catalog/secrets";
import { type Connection, connectionSchema } from "../../core/definitions/connection";
import { json, name } from "../../core/definitions/fields";
import { toolSchema } from "../../core/definitions/tool";
import { invalid, Refusal } from "../../core/refusal";
import { allows } from "../../core/roles";
import { toolFromCurl } from "../../imports/curl/to-tool";
import type { Write } from "../../store/catalog";
import { inThread } from "../../threads/pool";
import { operation } from "../operation";

const command = z.string().max(200_000);

const value = z.object({
  input: z.string(),
  in: z.string(),
  value: json.optional().describe("Absent if it cannot stay as it is, so that the model must fill it."),
  suggested: z.boolean(),
});

export const curl = {
  previewCurl: operation("builder", "POST /previews/curl", "List the values and the credentials in a cURL command")
    .input(z.strictObject({ command }))
    .output(
      z.object({
        name: z.string(),
        method: z.string(),
        path: z.string(),
        connection: z.custom<Connection & { hasSecret: boolean }>().meta({ type: "object" }),
        values: z.array(value),
      }),
    )
    .handler(async ({ input }) => {
      const { values, segments, connection, ...request } = await inThread("readCurl", input.command);
      return {
        ...request,
        path: segments.join("/"),
        connection: publicConnection(connection),
        values: [...values].map(([input, value]) => ({ ...value, input })),
      };
    }),

  curl: operation("builder", "POST /imports/curl", "Create a tool from a cURL command")
    .input(
      toolSchema.pick({ description: true, tags: true }).extend({
        command,
        name,
        connection: name.describe("If there is none of this name, it is created with the command's credentials."),
        fill: z.array(z.string()).optional().describe("The values that the model fills. By default those suggested."),
      }),
    )
    .output(z.object({ tool: z.string(), connection: z.string() }))
    .handler(async ({ input: { command, name, connection, fill, ...fields }, context: { catalog, principal } }) => {
      const read = await inThread("readCurl", command);
      const stored = catalog.find("connection", connection);
      if (!stored && !allows(principal.role, "admin"))
        throw new Refusal(
          "forbidden",
          `There is no connection named "${connection}", and only an admin can create one.`,
        );
      const checked = connectionSchema.safeParse(read.connection);
      if (checked.error) throw invalid(`The command's credentials cannot be stored: ${z.prettifyError(checked.error)}`);
      const spec = stored ? ofKind(stored, "http") : connectionKeepingSecret(checked.data);
      const suggested = [...read.values].filter(([, { suggested }]) => suggested).map(([input]) => input);
      const tool = { ...fields, ...toolFromCurl(read, { name: connection, baseUrl: spec.baseUrl }, fill ?? suggested) };
      await checkTool({ name, ...tool });
      await catalog.edit(() => {
        if (catalog.find("tool", name)) throw nameTaken("tool", name);
        if (catalog.find("connection", connection) !== stored)
          throw new Refusal("edited_elsewhere", `The connection "${connection}" was changed meanwhile. Try again.`);
        checkToolName(name);
        const created: Write[] = stored ? [] : [{ kind: "connection", name: connection, spec }];
        return { write: [...created, { kind: "tool", name, spec: tool }] };
      });
      return { tool: name, connection };
    }),
};
