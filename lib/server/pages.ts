import { randomBytes } from "node:crypto";
import type { ServerResponse } from "node:http";
import { linkWithToken } from "../access/chat-links";
import type { Services } from "../api/operation";
import { allows, PERSON_HEADER, type Rank, type Role } from "../core/roles";
import type { Handler } from "../platform/http/serve-router";
import { PACKAGE_ROOT } from "../platform/package-root";
import { isUnreachable } from "../store/errors";

const PUBLIC_PATHS = /^\/(sign-in$|join$|icon\.svg$|_next\/static\/)/;

const PUBLIC_CHAT = /^\/c\/([^/]+)\/?$/;

/** The least role that has a use for each section. The rest are for builders. It is the API that guards the data. */
const SECTIONS = new Map<string | undefined, Role>([
  ["chat", "chat"],
  ["settings", "chat"],
  ["approvals", "operator"],
  ["runs", "operator"],
  ["compare", "operator"],
  ["reference", "operator"],
  ["audit", "admin"],
  ["people", "admin"],
]);

/** Without the database nobody can be recognised, so Next has nothing to render. */
const OUTAGE_PAGE = `<!doctype html><html lang="en"><title>Reins</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<meta http-equiv="refresh" content="3">
<body style="font: 14px system-ui; text-align: center; margin-top: 30vh">
<h1>Reins cannot reach its database</h1><p>This page tries again every few seconds.</p>`;

const OUTAGE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'";

const HOMES: Record<Role, string> = { chat: "/chat", operator: "/approvals", builder: "/", admin: "/" };

/** Where to send someone who cannot use a page. */
function detourFor(rank: Rank | undefined, { pathname, search }: URL): string | undefined {
  if (!rank || rank === "visitor")
    return pathname === "/" ? "/sign-in" : `/sign-in?next=${encodeURIComponent(pathname + search)}`;
  return allows(rank, SECTIONS.get(pathname.split("/")[1]) ?? "builder") ? undefined : HOMES[rank];
}

/** Leaves it to the content policy alone to say which sites may frame the page. */
function allowFraming(response: ServerResponse): void {
  response.removeHeader("x-frame-options");
  // A site that is cross-origin isolated asks these of its frames.
  response.setHeader("cross-origin-resource-policy", "cross-origin");
  response.setHeader("cross-origin-embedder-policy", "require-corp");
}

const contentPolicy = (nonce: string, framers: string[]) =>
  [
    "default-src 'self'",
    `script-src 'self' 'nonce-${nonce}'`,
    // Monaco and React Flow place things with inline styles.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    `frame-ancestors ${framers.join(" ") || "'none'"}`,
  ].join("; ");

async function loadNext() {
  Object.assign(process.env, { NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" });
  const { default: next } = await import("next");
  const app = next({ dir: PACKAGE_ROOT });
  await app.prepare();
  return app.getRequestHandler();
}

/** Hands pages to Next, which is loaded for the first of them so that the API is ready sooner. */
export function pagesHandler({ access, db }: Services): Handler {
  let render: ReturnType<typeof loadNext> | undefined;
  const page: Handler = async (request, response, url) => {
    render ??= loadNext();
    const token = PUBLIC_CHAT.exec(url.pathname)?.[1];
    if (!token && !PUBLIC_PATHS.test(url.pathname)) {
      const principal = await access.principalOf(request);
      const location = detourFor(principal?.role, url);
      if (location) return void response.writeHead(303, { location }).end();
      request.headers[PERSON_HEADER] = principal?.userId ?? "";
    }
    const framers = token ? ((await linkWithToken(db, token))?.origins ?? []) : [];
    if (framers.length > 0) allowFraming(response);
    const nonce = randomBytes(16).toString("base64");
    const policy = contentPolicy(nonce, framers);
    // Next reads the nonce for its own scripts from the request's policy.
    Object.assign(request.headers, { "content-security-policy": policy, "x-nonce": nonce });
    response.setHeader("content-security-policy", policy);
    await (await render)(request, response);
  };
  return (request, response, url) =>
    page(request, response, url).catch((error) => {
      if (!isUnreachable(error) && error?.code !== "unavailable") throw error;
      response
        .writeHead(503, { "content-type": "text/html; charset=utf-8", "content-security-policy": OUTAGE_POLICY })
        .end(OUTAGE_PAGE);
    });
}
