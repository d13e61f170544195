import { describe, expect, test } from "vitest";
import { inputs } from "../../support/scenario";
import { sharedServer } from "../../support/shared-server";

const { scenario } = sharedServer();

const [HTML, JSON_TYPE] = [{ "content-type": "text/html" }, { "content-type": "application/json" }];

/** What "Try it" gives for a tool whose server answers with each of `[status, headers, body]` in turn. */
async function tried(responses, tool = {}, connection = {}) {
  const left = [...responses];
  const stage = await scenario({
    tools: { ask: { path: "/docs/a/", ...tool } },
    connection,
    backend(_, response) {
      const [status, headers, body] = left.length > 1 ? left.shift() : left[0];
      response.writeHead(status, headers).end(body);
    },
  });
  return { ...(await stage.try("ask")), backend: stage.backend };
}

const contentOf = async (headers, body, tool = {}) => (await tried([[200, headers, body]], tool)).content;

describe("a web page", () => {
  const page = (body) =>
    `<!doctype html><html><head><style>${"p{color:red}".repeat(3000)}</style>
    <script>${"track('</p>');".repeat(3000)}</script></head><body>${body}</body></html>`;

  test("becomes its text, as Markdown, however much comes before it", async () => {
    expect(await contentOf(HTML, page("<p>Open <b>9&ndash;5</b>, ask for order_17.</p>"))).toBe(
      "Open **9–5**, ask for order_17.",
    );
  });

  test("keeps tables, code and what stands outside an article, with absolute links, and fetches nothing", async () => {
    const body = `<nav><a href="../b?x=1&amp;y=2">Next</a></nav><article><h1>Fees</h1>
      <table><tr><th>Plan<th>Price<tr><td>Pro<td>12</table><pre><code>find \\*.txt</code></pre>
      <img src="spacer.gif"><img alt="Map" src="map.png"><img alt="Dot" src="data:image/png;base64,AAAA"></article>
      <select><option>Red<option>Blue</select><footer><dl><dt>Phone<dd>555 0100</dl></footer>`;
    const { content, backend } = await tried([[200, HTML, page(body)]]);
    for (const part of [
      `[Next](${backend.url}/docs/b?x=1&y=2)`,
      "# Fees",
      "| Pro | 12 |",
      "find \\*.txt",
      `![Map](${backend.url}/docs/a/map.png)`,
      "Phone\n555 0100",
    ])
      expect(content).toContain(part);
    expect(content).toMatch(/Red\s+Blue/);
    expect(content).not.toMatch(/base64|spacer|</);
    expect(backend.requests).toHaveLength(1);
  });

  test.each([
    ["a fragment", "<b>Paid</b>, 1 < 2", "**Paid**, 1 < 2"],
    ["a page with a base", '<base href="https://example.com/x/"><a href="y">Y</a>', "[Y](https://example.com/x/y)"],
    ["JSON that is called HTML", '{"a":"<b>x</b>"}', '{"a":"<b>x</b>"}'],
    ["text that is called HTML", "From Ada <ada@example.com>\n  a_b", "From Ada <ada@example.com>\n  a_b"],
    [
      "a page of scripts",
      page('<div id="app"></div>'),
      "The page has no text. It may need a browser to run its scripts.",
    ],
  ])("%s loses nothing", async (_, body, content) => {
    expect(await contentOf(HTML, body)).toBe(content);
  });

  test("that reports an error is converted too, also when it leaves a change's outcome unknown", async () => {
    const down = [502, HTML, page("<h1>Back at noon</h1>")];
    expect(await tried([down])).toMatchObject({ isError: true, content: "HTTP 502 Bad Gateway.\n# Back at noon" });
    expect((await tried([down], { method: "POST" })).content).toMatch(
      /^No answer came: HTTP 502.*\n# Back at noon It may/,
    );
  });

  test("has its links resolved against where a redirect led", async () => {
    const { content, backend } = await tried([
      [301, { location: "/help/" }],
      [200, HTML, '<a href="fees">Fees</a>'],
    ]);
    expect(content).toBe(`[Fees](${backend.url}/help/fees)`);
  });

  test("shows no secret, however it spells one", async () => {
    const auth = { type: "bearer", token: "sk_live_0123456789" };
    const { content } = await tried([[200, HTML, "<p>sk_live_0123456789 sk&#95;live_0123456789</p>"]], {}, { auth });
    expect(content).not.toContain("0123456789");
  });
});

test.each([
  ["GBK in <meta>", "text/html", Buffer.from('<meta charset="gbk"><p>\xcd\xcb\xbf\xee</p>', "latin1"), "退款"],
  [
    "Latin-1 in XML",
    "text/xml",
    Buffer.from('<?xml version="1.0" encoding="ISO-8859-1"?><a>Köln</a>', "latin1"),
    "Köln",
  ],
  ["an unknown label", "application/json; charset=utf8mb4", Buffer.from('"Köln"'), "Köln"],
  ["Windows' part of Latin-1", 'text/plain;charset="ISO-8859-1"', Buffer.of(0x80, 0x35), "€5"],
  ["a byte order mark", "text/csv; charset=latin1", Buffer.from("\ufeffKöln"), "Köln"],
  ["UTF-16", "text/csv", Buffer.from("\ufeffKöln", "utf16le"), "Köln"],
  ["JSON that quotes a page", "application/json", Buffer.from('["<meta charset=gbk>Köln"]'), "Köln"],
])("text is decoded by the web's rules: %s", async (_, type, bytes, text) => {
  expect(await contentOf({ "content-type": type }, bytes)).toContain(text);
});

describe("headers", () => {
  const link = '</items?team=7&page=2>; rel="next", </items?team=7&page=9>; rel=last';
  const paged = { ...JSON_TYPE, link, "x-total-count": "412" };

  test("say that there are more pages and how to get them, in JSON that stays valid and exact", async () => {
    const list = JSON.parse(await contentOf(paged, '[{"id":1},{"id":2}]', { path: "/items?team=7" }));
    expect(list.rows).toEqual([{ id: 1 }, { id: 2 }]);
    expect(list._headers).toMatch(/next page has page=2 \(http.*last page has page=9.*x-total-count: 412/);
    const object = await contentOf(paged, '{"_headers":1.50,"id":12345678901234567890}');
    expect(object).toMatch(/^\{"__headers":".*","_headers":1.50,"id":12345678901234567890\}$/);
    expect(JSON.parse(await contentOf(paged, "7")).value).toBe(7);
  });

  test("do not change what a trim sees, nor show a hidden input", async () => {
    const tool = {
      path: "/items",
      trim: "[$.id]",
      inputSchema: inputs({ team: { type: "string" } }),
      bindings: { team: { value: "7" } },
    };
    const content = await contentOf(paged, '[{"id":1},{"id":2}]', tool);
    expect(JSON.parse(content)).toEqual({ _headers: expect.stringContaining("page=2"), rows: [1, 2] });
    expect(content).not.toContain("team");
  });

  test("of other kinds leave a result as it came", async () => {
    const headers = { ...JSON_TYPE, link: "</a.css>; rel=preload", "x-nextjs-cache": "HIT", "x-total-time": "4" };
    expect(await contentOf(headers, '[ {"id": 1} ]')).toBe('[ {"id": 1} ]');
  });

  test("give the address of what was created, and when to ask for it", async () => {
    const { content } = await tried([[201, { location: "/tickets/8841", "retry-after": "30" }]], { method: "POST" });
    expect(content).toBe("[location: /tickets/8841; retry-after: 30]\nThe call succeeded, and returned no data.");
  });
});

describe("a busy server", () => {
  const busy = (wait, status = 429) => [status, { "retry-after": wait }, "Slow down."];
  const open = [200, {}, "Open."];

  test("is asked again for a read, after the wait that it wants", async () => {
    const auth = { type: "api-key", in: "cookie", name: "sid", key: "a-cookie-of-some-length" };
    const past = new Date(0).toUTCString();
    const { content, ms, backend } = await tried([busy("1"), busy(past, 503), open], {}, { auth });
    expect(content).toBe("Open.");
    expect(ms).toBeGreaterThan(950);
    expect(backend.requests.map(({ headers }) => headers.cookie)).toEqual(Array(3).fill(`sid=${auth.key}`));
  });

  test.each([
    ["for a wait past the timeout", [busy("120"), open], {}, 1, 120],
    ["for a change", [busy("0"), open], { method: "POST" }, 1, 0],
    ["without end", [busy("0")], {}, 4, 0],
  ])("is not asked again %s, and the model is told of the wait", async (_, responses, tool, sent, seconds) => {
    const { isError, content, backend } = await tried(responses, tool);
    expect([isError, backend.requests.length]).toEqual([true, sent]);
    expect(content).toMatch(new RegExp(`^HTTP 429 .* wait of ${seconds} seconds.*\nSlow down.$`));
  });
});

const record = { name: "Ada", salary: 9000, title: "Spy" };

test.each([
  [
    "JSON",
    JSON_TYPE,
    JSON.stringify({ error: { message: "Ada is locked", record }, current: record }),
    "Ada is locked",
  ],
  ["a bare record", JSON_TYPE, JSON.stringify(record), "withheld"],
  ["a problem", JSON_TYPE, JSON.stringify({ title: "Locked", detail: "Until noon", salary: 9000 }), '"Locked"'],
  ["fields' errors", JSON_TYPE, JSON.stringify({ name: ["is taken"], salaries: [9000] }), '"name":["is taken"]'],
  ["words before data", {}, `Ada is locked: ${JSON.stringify(record).slice(0, -1)}`, "Ada is locked"],
  ["XML", { "content-type": "text/xml" }, "<e><message>Locked</message><salary>9000</salary></e>", "Locked"],
  ["a page", HTML, "<h1>Error</h1><p>Ada is <b>locked</b></p><pre>salary=9000</pre>", "Error\nAda is locked"],
])("an error says why, and shows nothing that the trim hides: %s", async (_, headers, body, reason) => {
  const tool = { trim: "name", inputSchema: inputs({ name: { type: "string" } }, []) };
  const { isError, content, exchange } = await tried([[409, headers, body]], tool);
  expect([isError, exchange.response.body]).toEqual([true, body]);
  expect(content).toMatch(/^HTTP 409 Conflict/);
  expect(content).toContain(reason);
  expect(content).not.toMatch(/9000|Spy/);
});
