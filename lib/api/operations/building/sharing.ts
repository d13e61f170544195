// Who may use a definition from outside its project's team. These settings apply at once, and are not part of a version.
import { z } from "zod";
import { effectsOfSharing, getProject, share } from "../../../building/projects/projects";
import { audienceSchema } from "../../../core/definitions/agent";
import { name } from "../../../core/definitions/fields";
import { ENDS_ACCESS, OF_THE_INSTALLATION, operation } from "../../operation";
import { byName } from "./definitions";

const sharing = z.strictObject({
  name,
  projects: z.array(name).max(1000).describe("The other projects that may use it."),
});

export const sharingOperations = (kind: "model" | "connection") => ({
  sharing: operation("admin", `GET /${kind}s/{name}/sharing`, `List the projects that the ${kind} is shared with`)
    .meta(OF_THE_INSTALLATION)
    .input(byName)
    .output(sharing)
    .handler(({ input: { name }, context: { catalog, definitions } }) => {
      const entry = catalog.get(kind, name);
      catalog.checkOwn(entry);
      return { name, projects: entry.sharedWith?.flatMap((id) => definitions.project(id)?.name ?? []) ?? [] };
    }),

  share: operation("admin", `PUT /${kind}s/{name}/sharing`, `Choose the other projects that may use the ${kind}`)
    .meta(OF_THE_INSTALLATION)
    .input(sharing)
    .handler(({ input, context }) => share(context, kind, input.name, input.projects)),

  previewSharing: operation(
    "admin",
    `POST /previews/${kind}-sharing`,
    `Say what would stop working in projects that lose the ${kind}`,
  )
    .meta(OF_THE_INSTALLATION)
    .input(sharing)
    .output(z.object({ consequences: z.array(z.string()) }))
    .handler(async ({ input, context }) => {
      const projects = input.projects.map((project) => getProject(context.definitions, project));
      return { consequences: await effectsOfSharing(context, context.catalog.get(kind, input.name), projects) };
    }),
});

const withAudience = z.strictObject({ name, audience: audienceSchema });

export const audienceOperations = {
  audience: operation("builder", "GET /agents/{name}/audience", "Read who may chat with the published agent")
    .input(byName)
    .output(withAudience)
    .handler(({ input: { name }, context }) => ({
      name,
      audience: context.catalog.get("agent", name).audience ?? { kind: "project" },
    })),

  setAudience: operation("builder", "PUT /agents/{name}/audience", "Choose who may chat with the published agent")
    .meta(ENDS_ACCESS)
    .input(withAudience)
    .handler(({ input: { name, audience }, context: { catalog } }) =>
      catalog.edit(() => ({ write: [{ ...catalog.get("agent", name), sharing: { audience } }] })),
    ),
};
