import type { IncomingMessage, ServerResponse } from "node:http";
import { StandardOpenAPIMatcher } from "@orpc/openapi/standard";
import {
  type AnyProcedure,
  type AnyRouter,
  type Context,
  call,
  type HTTPPath,
  ORPCError,
  ValidationError,
} from "@orpc/server";
import { isAsyncIteratorObject } from "@orpc/shared";
import { ReinsError } from "../../core/errors";
import { errorForForm, errorForProgram, IN_WORDS_HEADER } from "../../core/invalid-input";
import { LIMITS } from "../../core/limits";
import { Download, sendDownload } from "./download";
import { sendEvents } from "./event-stream";
import { readJson, sendJson } from "./json-body";

export type Handler = (request: IncomingMessage, response: ServerResponse, url: URL) => Promise<void>;

/** Accepts or rejects a request before its body is read, and returns the operation's context. */
type Admit = (
  request: IncomingMessage,
  operation: AnyProcedure | undefined,
  response: ServerResponse,
) => Promise<Context>;

/** Serves oRPC operations as REST. oRPC's own handler is not used because its JSON would round large integers. */
export function serveRouter(prefix: string, router: AnyRouter, admit: Admit): Handler {
  const matcher = new StandardOpenAPIMatcher();
  matcher.init(router);
  return async (request, response, url) => {
    const { method = "GET" } = request;
    const match = await matcher.match(method, url.pathname.slice(prefix.length) as HTTPPath);
    const context = await admit(request, match?.procedure, response);
    if (!match)
      throw new ReinsError(
        "not_found",
        `There is no ${method} ${url.pathname}. ${prefix}/openapi.json lists every route.`,
      );

    const { maxBytes = LIMITS.requestBytes } = match.procedure["~orpc"].meta;
    const given = method === "GET" || method === "DELETE" ? queryOf(url) : await readJson(request, maxBytes);
    const lastEventId = request.headers["last-event-id"]?.toString();
    const output = await call(
      match.procedure,
      { ...given, ...match.params },
      { context, lastEventId, path: match.path },
    ).catch((error) => explainInvalidInput(error, request));
    if (output instanceof Download) await sendDownload(response, output);
    else if (isAsyncIteratorObject(output)) await sendEvents(response, output);
    else sendJson(response, output ?? {});
  };
}

function queryOf({ searchParams }: URL): Record<string, string | string[] | undefined> {
  const oneOrAll = (all: string[]) => (all.length === 1 ? all[0] : all);
  // `project` chooses where the request works, and is not an input of the operation.
  const keys = [...searchParams.keys()].filter((key) => key !== "project");
  return Object.fromEntries(keys.map((key) => [key, oneOrAll(searchParams.getAll(key))]));
}

function explainInvalidInput(error: unknown, { headers }: IncomingMessage): never {
  if (!(error instanceof ORPCError && error.code === "BAD_REQUEST" && error.cause instanceof ValidationError))
    throw error;
  throw (headers[IN_WORDS_HEADER] ? errorForForm : errorForProgram)(error.cause.issues);
}
