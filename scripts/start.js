import { build } from "./steps.js";

await build();
// The server runs in this process, so that a signal sent to it reaches the server.
process.argv.splice(2, 0, "serve");
await import("../dist/reins.js");
