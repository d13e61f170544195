import { expect, test } from "vitest";
import { fixUnspaced } from "./unspaced-markdown";

test.each([
  ["**注意：**已发货，是**“加急”**件", "**注意：\u2060**已发货，是**\u2060“加急”\u2060**件"],
  ["见 https://example.com/订单。谢谢", "见 <https://example.com/订单>。谢谢"],
])("%s is fixed", (markdown, fixed) => expect(fixUnspaced(markdown)).toBe(fixed));

test.each([
  "**Note:** see https://example.com/a.",
  "订单**A1024**已发货，见[这里](https://example.com/a)。",
  "`**注意：**已` 和\n```\nhttps://example.com/a。",
])("%s stays as it is", (markdown) => expect(fixUnspaced(markdown)).toBe(markdown));
