import { OpenAPIGenerator } from "@orpc/openapi";
import { type AnyProcedure, type AnyRouter, getRouter } from "@orpc/server";
import { ZodToJsonSchemaConverter } from "@orpc/zod/zod4";
import { globalRegistry } from "zod";

const converter = new ZodToJsonSchemaConverter({
  interceptors: [
    // The converter drops the `type` that a custom schema declares in its metadata.
    ({ schema, next }) => {
      const [required, converted] = next();
      return [required, globalRegistry.get(schema)?.type === "object" ? { type: "object", ...converted } : converted];
    },
  ],
});

export async function openApiOf(router: AnyRouter, title: string, serverUrl: string): Promise<object> {
  const document = await new OpenAPIGenerator({ schemaConverters: [converter] }).generate(router, {
    info: {
      title,
      version: "1",
      description: "A failure is answered with `{ error: { code, message } }` and a fitting status.",
    },
    servers: [{ url: serverUrl }],
    security: [{ bearer: [] }],
    components: { securitySchemes: { bearer: { type: "http", scheme: "bearer" } } },
  });
  const paths = Object.values(document.paths ?? {}) as Record<string, { operationId: string }>[];
  for (const operation of paths.flatMap(Object.values)) {
    const { role, about } = (getRouter(router, operation.operationId.split(".")) as AnyProcedure)["~orpc"].meta;
    Object.assign(operation, { "x-role": role, "x-limited-keys": about && true });
  }
  return document;
}
