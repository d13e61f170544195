import { lookup } from "node:dns/promises";
import { networkInterfaces } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import ipaddr from "ipaddr.js";
import { LRUCache } from "lru-cache";
import { NotSentError } from "../../core/errors";
import { forbiddenAddressError } from "./addresses";

type Environment = Record<string, string | undefined>;

/** Behind a proxy, a name server may never answer for outside names. */
const LOOKUP_TIMEOUT_MS = 2000;

const variablesOf = (env: Environment) => ({
  "http:": env.http_proxy || env.HTTP_PROXY,
  "https:": env.https_proxy || env.HTTPS_PROXY,
  exceptions: env.no_proxy || env.NO_PROXY || "",
});

const STARTED_WITH = variablesOf(process.env);

const hostOf = ({ hostname }: URL) => hostname.replace(/^\[|\]$|\.$/g, "");

/**
 * An entry of NO_PROXY is `*`, a CIDR range, an address, or a domain with its subdomains. The last two may have a port.
 */
function matchesNoProxy(url: URL, entry: string): boolean {
  const host = hostOf(url);
  if (entry === "*") return true;
  if (ipaddr.isValidCIDR(entry)) {
    const range = ipaddr.parseCIDR(entry);
    const address = ipaddr.isValid(host) ? ipaddr.parse(host) : undefined;
    return address?.kind() === range[0].kind() && address.match(range);
  }
  const [, name = entry, port] = /^\[(.*)\](?::(\d+))?$/.exec(entry) ?? /^([^:]*):(\d+)$/.exec(entry) ?? [];
  if (port && port !== (url.port || (url.protocol === "https:" ? "443" : "80"))) return false;
  return `.${host}`.endsWith(`.${name.replace(/^\*?\.|\.$/g, "")}`);
}

/** The proxy that the usual environment variables name for an address. */
export function proxyFor(url: URL, env?: Environment): string | undefined {
  const variables = env ? variablesOf(env) : STARTED_WITH;
  const proxy = variables[url.protocol as "http:" | "https:"];
  if (!proxy) return undefined;
  const exceptions = variables.exceptions.toLowerCase().match(/[^\s,]+/g) ?? [];
  return exceptions.some((entry) => matchesNoProxy(url, entry)) ? undefined : proxy;
}

/** The error does not quote the setting, which may hold a password. */
export function parseProxy(setting: string): URL {
  const url = URL.parse(setting.includes("://") ? setting : `http://${setting}`);
  if (url && /^https?:$/.test(url.protocol)) return url;
  const message = "HTTPS_PROXY or HTTP_PROXY cannot be used: expected an address such as http://proxy.example:3128.";
  throw new NotSentError("upstream_failed", message);
}

function isOwn(address: string): boolean {
  if (["loopback", "unspecified"].includes(ipaddr.process(address).range())) return true;
  return Object.values(networkInterfaces()).some((own) => own?.some((entry) => entry.address === address));
}

async function addressesOf(host: string): Promise<string[]> {
  if (ipaddr.isValid(host)) return [host];
  const found = lookup(host, { all: true }).catch(() => []);
  return (await Promise.race([found, sleep(LOOKUP_TIMEOUT_MS, [], { ref: false })])).map(({ address }) => address);
}

const remoteHosts = new LRUCache<string, boolean | NotSentError>({
  max: 1000,
  ttl: 30_000,
  async fetchMethod(host) {
    const addresses = await addressesOf(host);
    return addresses.map(forbiddenAddressError).find(Boolean) ?? !(host === "localhost" || addresses.some(isOwn));
  },
  // Do not abort a lookup that is evicted from a full cache, because a request is still waiting for it.
  ignoreFetchAbort: true,
});

/**
 * Whether a host is another machine. Only those go through the proxy, where a local address would mean the proxy's own
 * machine. Throws for a forbidden address. A name that cannot be resolved here is left to the proxy and its rules.
 */
export async function isRemote(url: URL): Promise<boolean> {
  const remote = await remoteHosts.forceFetch(hostOf(url));
  if (remote instanceof NotSentError) throw remote;
  return remote;
}
