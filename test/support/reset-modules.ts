import { vi } from "vitest";

// Runs before each test file. Files share a worker, and none may see the module state that an earlier file left.
// Packages in node_modules stay loaded, which is what saves the time.
vi.resetModules();
