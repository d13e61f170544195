const PLAIN_HTTP = "it does not speak HTTPS on that port. Try http:// in its address.";
const UNTRUSTED =
  "its certificate is not signed by an authority that this server trusts. NODE_EXTRA_CA_CERTS adds one.";

const PROBLEMS: Record<string, string> = {
  ERR_SSL_WRONG_VERSION_NUMBER: PLAIN_HTTP,
  ERR_SSL_PACKET_LENGTH_TOO_LONG: PLAIN_HTTP,
  DEPTH_ZERO_SELF_SIGNED_CERT: UNTRUSTED,
  SELF_SIGNED_CERT_IN_CHAIN: UNTRUSTED,
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: UNTRUSTED,
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: UNTRUSTED,
  CERT_HAS_EXPIRED: "its certificate has expired.",
  ERR_TLS_CERT_ALTNAME_INVALID: "its certificate is for another host name.",
};

/** OpenSSL's message is full of memory addresses and source file names. Only its `reason` is readable. */
export function tlsProblemOf({ code = "", reason }: Error & { code?: string; reason?: string }): string | undefined {
  return (
    PROBLEMS[code] ?? (code.startsWith("ERR_SSL_") ? `a secure connection could not be set up (${reason}).` : undefined)
  );
}
