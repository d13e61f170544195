import type { IncomingMessage } from "node:http";
import { unescape as percentDecode } from "node:querystring";
import { PROJECT_HEADER } from "../core/projects";

/** The name of the project that a request asks for, if it names one. */
export function requestedProject({ headers, url = "" }: IncomingMessage): string | undefined {
  const header = headers[PROJECT_HEADER]?.toString();
  // Node reads a header as Latin-1, but curl sends a name in any script as UTF-8.
  if (header) return percentDecode(Buffer.from(header, "latin1").toString()).normalize();
  return new URLSearchParams(url.split("?")[1]).get("project")?.normalize() || undefined;
}
