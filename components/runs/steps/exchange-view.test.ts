import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { ExchangeView } from "./exchange-view";

const shown = (method) =>
  renderToStaticMarkup(
    createElement(ExchangeView, { exchange: { request: { method, url: "https://example.com/shop", headers: {} } } }),
  );

test("only an HTTP call with no status is said to have got no answer", () => {
  expect(shown("GET")).toContain("GET /shop → no answer");
  for (const method of ["SQL", "MCP"]) expect(shown(method)).toContain(`${method} /shop</span>`);
});
