import { z } from "zod";
import { authorize } from "../../../access/authorize";
import { checkTool, checkToolName } from "../../../building/catalog/checks";
import { nameTaken } from "../../../building/catalog/edits";
import { connectionKeepingSecret, publicConnection } from "../../../building/catalog/secrets";
import { pathWith, toolFromCurl } from "../../../building/imports/curl/to-tool";
import { type Connection, connectionSchema } from "../../../core/definitions/connection";
import { json, name } from "../../../core/definitions/fields";
import { toolSchema } from "../../../core/definitions/tool";
import { invalid, ReinsError } from "../../../core/errors";
import { inThread } from "../../../platform/threads/pool";
import type { Write } from "../../../store/definitions/entry";
import { ofKind } from "../../../store/definitions/references";
import { operation } from "../../operation";

const command = z.string().max(200_000);

const secret = z
  .record(z.string(), z.boolean())
  .optional()
  .describe("For each input, whether its value is a secret. By default, the preview's `secrets` are.");

const value = z.object({
  input: z.string(),
  in: z.string(),
  value: json.optional().describe("Absent for a secret, and for a placeholder, which the model must fill."),
  suggested: z.boolean(),
  credential: z
    .boolean()
    .optional()
    .describe("The value becomes the credential of a new connection. An existing connection keeps its own."),
});

export const curl = {
  previewCurl: operation("builder", "POST /previews/curl", "List the values and the credentials in a cURL command")
    .input(z.strictObject({ command, secret }))
    .output(
      z.object({
        name: z.string(),
        method: z.string(),
        path: z.string(),
        connection: z.custom<Connection & { hasSecret: boolean }>().meta({ type: "object" }),
        values: z.array(value),
        secrets: z.array(value).describe("The values that look like secrets."),
        segments: z.array(value).describe("The rest of the address's path."),
      }),
    )
    .handler(async ({ input }) => {
      const { values, segments, connection, ...request } = await inThread("readCurl", input);
      const all = [...values].map(([input, value]) => ({
        ...value,
        input,
        ...(value.secret && { value: undefined }),
        ...((value.secret || value.suspect) && { suggested: false }),
      }));
      return {
        ...request,
        path: pathWith(
          segments,
          all.filter(({ secret }) => secret),
        ).replace(/\?.*/s, ""),
        connection: publicConnection(connection),
        values: all.filter(({ suspect, wording }) => !suspect && !wording),
        secrets: all.filter(({ suspect }) => suspect),
        segments: all.filter(({ suspect, wording }) => !suspect && wording),
      };
    }),

  curl: operation("builder", "POST /imports/curl", "Create a tool from a cURL command")
    .input(
      toolSchema.pick({ description: true, tags: true }).extend({
        command,
        name,
        connection: name.describe("If no connection has this name, one is created with the command's credentials."),
        fill: z
          .array(z.string())
          .optional()
          .describe("The values that the model fills. By default, the suggested values."),
        secret,
      }),
    )
    .output(z.object({ tool: z.string(), connection: z.string() }))
    .handler(async ({ input: { command, name, connection, fill, secret, ...fields }, context }) => {
      const { catalog } = context;
      const read = await inThread("readCurl", { command, fill, secret });
      const stored = catalog.find("connection", connection);
      if (!stored)
        await authorize(
          context,
          "admin",
          "project",
          `There is no connection named "${connection}", and only an admin can create one.`,
        );
      const checked = connectionSchema.safeParse(read.connection);
      if (checked.error) throw invalid(`The command's credentials cannot be stored: ${z.prettifyError(checked.error)}`);
      const spec = stored ? ofKind(stored, "http") : connectionKeepingSecret(checked.data);
      const made = toolFromCurl(read, { name: connection, spec }, { fill, secret });
      const tool = { ...fields, ...made.tool };
      await checkTool({ name, ...tool });
      await catalog.edit(() => {
        if (catalog.find("tool", name)) throw nameTaken("tool", name);
        if (catalog.find("connection", connection) !== stored)
          throw new ReinsError("edited_elsewhere", `The connection "${connection}" was changed meanwhile. Try again.`);
        checkToolName(name);
        const changed: Write[] =
          made.connection === stored?.spec ? [] : [{ kind: "connection", name: connection, spec: made.connection }];
        return { write: [...changed, { kind: "tool", name, spec: tool }] };
      });
      return { tool: name, connection };
    }),
};
