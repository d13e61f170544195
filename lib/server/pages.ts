import { randomBytes } from "node:crypto";
import type { ServerResponse } from "node:http";
import { linkWithToken } from "../access/chat-links";
import type { Services } from "../api/operation";
import { PERSON_HEADER } from "../core/roles";
import type { Handler } from "../platform/http/serve-router";
import { PACKAGE_ROOT } from "../platform/package-root";
import { isUnreachable } from "../store/errors";
import { destinationOf } from "./page-access";

const PUBLIC_PATHS = /^\/(sign-in$|join$|icon\.svg$|_next\/static\/)/;

const PUBLIC_CHAT = /^\/c\/([^/]+)\/?$/;

/** Shown while the database is down. No session can be checked then, so no other page can be rendered. */
const OUTAGE_PAGE = `<!doctype html><html lang="en"><title>Reins</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<meta http-equiv="refresh" content="3">
<body style="font: 14px system-ui; text-align: center; margin-top: 30vh">
<h1>Reins cannot reach its database</h1><p>This page tries again every few seconds.</p>`;

const OUTAGE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'";

const signInFor = ({ pathname, search }: URL) =>
  pathname === "/" && !search ? "/sign-in" : `/sign-in?next=${encodeURIComponent(pathname + search)}`;

/** Relaxes the other headers, so that only the content policy decides which sites may frame the page. */
function allowFraming(response: ServerResponse): void {
  response.removeHeader("x-frame-options");
  // A cross-origin isolated site requires these headers on its frames.
  response.setHeader("cross-origin-resource-policy", "cross-origin");
  response.setHeader("cross-origin-embedder-policy", "require-corp");
}

const contentPolicy = (nonce: string, frameAncestors: string[]) =>
  [
    "default-src 'self'",
    `script-src 'self' 'nonce-${nonce}'`,
    // Monaco and React Flow place things with inline styles.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    `frame-ancestors ${frameAncestors.join(" ") || "'none'"}`,
  ].join("; ");

async function loadNext() {
  Object.assign(process.env, { NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" });
  const { default: next } = await import("next");
  const app = next({ dir: PACKAGE_ROOT });
  await app.prepare();
  return app.getRequestHandler();
}

/** Hands pages to Next, which is loaded at the first page request so that the API is ready sooner. */
export function pagesHandler(services: Services): Handler {
  const { access, db, definitions } = services;
  let render: ReturnType<typeof loadNext> | undefined;
  const page: Handler = async (request, response, url) => {
    render ??= loadNext();
    const token = PUBLIC_CHAT.exec(url.pathname)?.[1];
    if (!token && !PUBLIC_PATHS.test(url.pathname)) {
      // The URL's project is left out here, since a page explains an unknown one and the API would refuse it.
      const principal = await access.principalOf(Object.create(request, { url: { value: "/" } }));
      if (!principal || principal.role === "visitor")
        return void response.writeHead(303, { location: signInFor(url) }).end();
      await definitions.refresh();
      const { project, redirect } = await destinationOf(services, principal, url);
      if (redirect) return void response.writeHead(303, { location: redirect }).end();
      Object.assign(request.headers, {
        [PERSON_HEADER]: principal.userId ?? "",
        "x-project-id": project?.id ?? "",
        "x-project-name": encodeURIComponent(project?.name ?? ""),
      });
    }
    const frameAncestors = token ? ((await linkWithToken(db, token))?.origins ?? []) : [];
    if (frameAncestors.length > 0) allowFraming(response);
    const nonce = randomBytes(16).toString("base64");
    const policy = contentPolicy(nonce, frameAncestors);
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
