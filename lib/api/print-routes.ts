// The build stores this output for the browser's client, which then needs only the router's types.
import { traverseContractProcedures } from "@orpc/server";
import { router } from "./router";

const routes: Record<string, string> = {};
traverseContractProcedures({ router, path: [] }, ({ contract, path }) => {
  const { route } = contract["~orpc"];
  routes[path.join(".")] = `${route.method} ${route.path}`;
});
console.log(JSON.stringify(routes, null, 2));
