import { expect, test } from "vitest";
import { sharedServer } from "../support/shared-server";

const { reins, scenario } = sharedServer();

test.for(["models", "connections"])("%s say whether they are shared, and a PUT ignores that", async (kind) => {
  const { name } = await scenario({});
  const path = `/${kind}/${name}`;
  await reins.api("PUT", "/projects/Borrower", {});
  const unshared = await reins.api("GET", path);
  expect(await reins.api("PUT", path, { ...unshared, shared: "with-others" })).not.toHaveProperty("shared");

  await reins.api("PUT", `${path}/sharing`, { projects: ["Borrower"] });
  expect((await reins.api("PUT", path, await reins.api("GET", path))).shared).toBe("with-others");
  const borrowed = (await reins.api("GET", `/${kind}?project=Borrower`)).items.find((item) => item.name === name);
  expect(borrowed.shared).toBe("by-another");
  expect((await reins.request("PUT", `${path}?project=Borrower`, borrowed)).status).toBe(403);
});
