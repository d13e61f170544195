import routes from "../generated/routes.json";

const API_GROUPS = Object.values(routes).map((route) => `/api/v1/${route.split("/")[1]}`);

const GROUPS = new Set([
  ...API_GROUPS,
  "/api/health",
  "/api/auth",
  "/api",
  "/v1",
  "/mcp",
  "/hooks",
  "/metrics",
  "/samples",
]);

/** One of a fixed few names for an address. The address itself is anyone's to choose, and may hold a token. */
export function routeGroupOf(url: string): string {
  const segments = url.split(/[/?]/, 4);
  return [4, 3, 2].map((count) => segments.slice(0, count).join("/")).find((start) => GROUPS.has(start)) ?? "pages";
}
