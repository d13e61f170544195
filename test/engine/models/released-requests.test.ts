import { expect, test } from "vitest";
import { clientFor } from "../../../lib/engine/models/client";
import { digestOfRequests } from "./released-requests";
import released from "./released-requests.json";

// The digests were made by the code of release 0.1, and must never be made again.
test.each(Object.entries(released))(
  "requests of version 1 to %s are rebuilt byte for byte",
  async (provider, digests) => {
    for (const [format, digest] of Object.entries(digests))
      expect(await digestOfRequests(clientFor, provider, format), format).toBe(digest);
  },
);
