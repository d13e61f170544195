import { expect, test } from "vitest";
import { pathThrough } from "./base-url";

const through = (baseUrl, address) => pathThrough({ kind: "http", baseUrl }, address);

test.each([
  ["https://shop.test", "https://shop.test/orders", "/orders"],
  ["https://shop.test/v1//", "https://shop.test/v1/orders/{id}?at=a/b", "/orders/{id}?at=a/b"],
  ["https://shop.test/v1", "https://shop.test/v1", ""],
  ["https://shop.test/v1", "https://shop.test/v1/", "/"],
  ["https://shop.test/v1", "https://shop.test/v1?next=/a", "?next=/a"],
  ["https://SHOP.test:443/v1", "https://shop.test/v1/orders", "/orders"],
  ["https://shop.test/v1", "HTTPS://Shop.test:443/v1/Orders", "/Orders"],
  ["https://bücher.test/größe", "https://xn--bcher-kva.test/gr%C3%B6%C3%9Fe/订单", "/订单"],
  ["https://chat.test/bot{token}", "https://chat.test/bot{token}/send", "/send"],
])("%s covers %s", (baseUrl, address, path) => {
  expect(through(baseUrl, address)).toBe(path);
});

test.each([
  ["https://shop.test/v1", "https://shop.test/v10/orders"],
  ["https://shop.test/v1", "https://shop.test/V1/orders"],
  ["https://shop.test/v1", "https://shop.test?/v1"],
  ["https://shop.test/v1", "https://shop.test/v1#top"],
  ["https://shop.test", "https://shop.test.other.test/orders"],
  ["https://shop.test", "https://shop.test@other.test/orders"],
  ["https://shop.test", "https://shop.test:8443/orders"],
  ["https://shop.test", "http://shop.test/orders"],
  ["https://shop.test", ""],
  ["", ""],
])("%s does not cover %s", (baseUrl, address) => {
  expect(through(baseUrl, address)).toBeUndefined();
});

test("only an HTTP connection covers an address", () => {
  expect(pathThrough({ kind: "mcp", baseUrl: "https://shop.test" }, "https://shop.test/orders")).toBeUndefined();
});
