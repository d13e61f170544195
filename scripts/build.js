// npm run build [-- --server]
import { build, buildServer, install } from "./steps.js";

if (process.argv.includes("--server")) await install().then(buildServer);
else await build();
