/** @type {import("next").NextConfig} */
export default {
  poweredByHeader: false,
  redirects: async () => [{ source: "/agents", destination: "/", permanent: false }],
  images: { unoptimized: true },
  // `npm run typecheck` does this, and a newcomer's first start should not wait for it.
  typescript: { ignoreBuildErrors: true },
  experimental: {
    // Next would otherwise keep its cache inside the installation, which may be read-only.
    isrFlushToDisk: false,
    // The first page should not wait for all the others to load.
    preloadEntriesOnStart: false,
  },
  outputFileTracingRoot: import.meta.dirname,
};
