import type { IncomingMessage, ServerResponse } from "node:http";
import { invalid, messageOf, ReinsError } from "../../core/errors";
import { isObject, type Json, type JsonObject, nestsDeeperThan, parseJson, stringifyJson } from "../../core/json/json";
import { LIMITS } from "../../core/limits";
import { readBytes } from "../net/read-body";

export async function readText(request: IncomingMessage, limit: number): Promise<string> {
  const declared = Number(request.headers["content-length"] ?? 0);
  // Keep the socket open after an oversized body, so that the error can still be sent.
  const bytes = declared > limit ? undefined : await readBytes(request.iterator({ destroyOnReturn: false }), limit);
  if (bytes) return new TextDecoder().decode(bytes);
  request.resume();
  throw new ReinsError("too_large", `The request is larger than the limit of ${limit / 2 ** 20} MB.`);
}

export async function readJson(request: IncomingMessage, limit: number): Promise<JsonObject> {
  const text = await readText(request, limit);
  let body: Json;
  try {
    body = parseJson(text || "{}");
  } catch (error) {
    throw invalid(`The request body is not valid JSON: ${messageOf(error)}.`);
  }
  if (!isObject(body)) throw invalid("The request body must be a JSON object.");
  if (nestsDeeperThan(body, LIMITS.jsonDepth)) {
    throw invalid(`The request body nests deeper than ${LIMITS.jsonDepth} levels.`);
  }
  return body;
}

export function sendJson(response: ServerResponse, body: unknown, status = 200): void {
  const text = stringifyJson(body);
  response.writeHead(status, {
    "content-type": "application/json; charset=utf-8",
    "content-length": Buffer.byteLength(text),
    "cache-control": "no-store",
  });
  response.end(text);
}
