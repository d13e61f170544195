import { fileURLToPath } from "node:url";

/** The build puts all server code directly in dist/. */
export const PACKAGE_ROOT = fileURLToPath(new URL("..", import.meta.url));
