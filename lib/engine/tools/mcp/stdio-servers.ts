import { existsSync, readFileSync } from "node:fs";
import { z } from "zod";
import { invalid, messageOf } from "../../../core/errors";

const server = z.object({
  command: z.string().optional(),
  args: z.array(z.string()).optional(),
  env: z.record(z.string(), z.string()).optional(),
  cwd: z.string().optional(),
});

const config = z.object({ mcpServers: z.record(z.string(), server) });

type StdioServer = z.infer<typeof server> & { command: string };

let configFile: string | undefined;

/** Only the operator's config file can name a command to start. */
export function takeStdioServersFrom(file: string): void {
  configFile = file;
}

/** Read on each use, so that an edit needs no restart. Entries that other programs keep for remote servers are ignored. */
export function stdioServers(): Map<string, StdioServer> {
  if (!configFile || !existsSync(configFile)) return new Map();
  try {
    const { mcpServers } = config.parse(JSON.parse(new TextDecoder().decode(readFileSync(configFile))));
    return new Map(Object.entries(mcpServers).filter((entry): entry is [string, StdioServer] => !!entry[1].command));
  } catch (error) {
    // A syntax error quotes the file, which may hold secrets.
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error).replace(/, \.*".*/s, "");
    throw invalid(`The MCP config file cannot be read: ${cause}`);
  }
}
