import { expect, test, vi } from "vitest";
import { isRemote, parseProxy, proxyFor } from "./proxy";

vi.mock("node:dns/promises", () => ({
  async lookup(name) {
    const addresses = {
      "link-local.test": ["192.0.2.1", "169.254.0.9"],
      "here.test": ["::1"],
      "there.test": ["192.0.2.1"],
    };
    return addresses[name].map((address) => ({ address }));
  },
}));
vi.mock("node:os", () => ({ networkInterfaces: () => ({ eth0: [{ address: "10.0.0.5" }] }) }));

test("each scheme has its own proxy, and the lower-case variable comes first", () => {
  const env = { HTTPS_PROXY: "upper", https_proxy: "lower" };
  expect(["https://a.test", "http://a.test"].map((url) => proxyFor(new URL(url), env))).toEqual(["lower", undefined]);
});

test.each([
  ["*", "https://a.test", true],
  ["b.test, A.test", "https://a.test", true],
  ["a.test", "https://api.a.test", true],
  [".a.test", "https://a.test.", true],
  ["*.a.test", "https://api.a.test", true],
  ["a.test", "https://data.test", false],
  ["a.test:443", "https://a.test", true],
  ["a.test:8443", "https://a.test", false],
  ["10.0.0.0/8", "https://10.1.2.3", true],
  ["10.0.0.0/8,fd00::/8", "https://192.0.2.1", false],
  ["10.0.0.0/8", "https://a.test", false],
  ["fd12::1", "https://[fd12::1]", true],
  ["[fd12::1]:8443", "https://[fd12::1]:8443", true],
])("NO_PROXY=%s for %s is %s", (NO_PROXY, url, excepted) => {
  expect(proxyFor(new URL(url), { HTTPS_PROXY: "proxy", NO_PROXY })).toBe(excepted ? undefined : "proxy");
});

test("a proxy that cannot be used is refused without quoting it", () => {
  expect(() => parseProxy("socks5://me:hidden@proxy.test")).toThrow(/^(?!.*hidden).*HTTPS_PROXY/);
});

test.each([
  ["127.0.0.1", false],
  ["[::1]", false],
  ["localhost", false],
  ["here.test", false],
  ["10.0.0.5", false],
  ["10.0.0.6", true],
  ["there.test", true],
  ["known-to-the-proxy.test", true],
])("%s is another machine: %s", async (host, remote) => {
  expect(await isRemote(new URL(`https://${host}`))).toBe(remote);
});

test.each(["169.254.0.9", "[fe80::1]", "link-local.test"])("%s is not handed to a proxy", async (host) => {
  await expect(isRemote(new URL(`http://${host}`))).rejects.toMatchObject({ code: "forbidden" });
});
