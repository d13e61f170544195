import { randomBytes } from "node:crypto";
import type { Services } from "../api/operation";
import type { Handler } from "../http/serve-router";
import { PACKAGE_ROOT } from "../store/package-root";

const PUBLIC_PATHS = /^\/(sign-in$|join$|icon\.svg$|_next\/static\/)/;

const contentPolicy = (nonce: string) =>
  [
    "default-src 'self'",
    `script-src 'self' 'nonce-${nonce}'`,
    // Monaco and React Flow place things with inline styles.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");

async function loadNext() {
  Object.assign(process.env, { NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1" });
  const { default: next } = await import("next");
  const app = next({ dir: PACKAGE_ROOT });
  await app.prepare();
  return app.getRequestHandler();
}

/** Hands pages to Next, which is loaded for the first of them so that the API is ready sooner. */
export function pagesHandler({ access }: Services): Handler {
  let render: ReturnType<typeof loadNext> | undefined;
  return async (request, response, { pathname, search }) => {
    render ??= loadNext();
    if (!PUBLIC_PATHS.test(pathname) && !(await access.principalOf(request))) {
      const back = pathname === "/" ? "" : `?next=${encodeURIComponent(pathname + search)}`;
      return void response.writeHead(303, { location: `/sign-in${back}` }).end();
    }
    const nonce = randomBytes(16).toString("base64");
    const policy = contentPolicy(nonce);
    // Next reads the nonce for its own scripts from the request's policy.
    Object.assign(request.headers, { "content-security-policy": policy, "x-nonce": nonce });
    response.setHeader("content-security-policy", policy);
    await (await render)(request, response);
  };
}
