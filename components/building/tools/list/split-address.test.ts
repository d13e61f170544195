import { expect, test } from "vitest";
import { splitAddress } from "./split-address";

const connections = [{ name: "shop", kind: "http", baseUrl: "https://shop.test/v1/" }];

test.each([
  ["https://shop.test/v1/orders/{id}?full=1", { connection: "shop", path: "/orders/{id}?full=1", keys: [] }],
  ["https://shop.test/v10/orders", { connection: undefined, baseUrl: "https://shop.test", path: "/v10/orders" }],
  ["https://shop.test/v1/issues?key=PROJ-12", { connection: "shop", path: "/issues?key=PROJ-12", keys: [] }],
  [
    "https://sky.test/w?q={city}&api_key=a+b%3D",
    { path: "/w?q={city}", keys: [{ in: "query", name: "api_key", key: "a+b=" }] },
  ],
])("%s", (address, parts) => {
  expect(splitAddress(address, connections)).toMatchObject(parts);
});
