import type { Exchange } from "@/lib/core/run/events";
import { METHODS } from "@/lib/core/tools/http";
import { CopyButton } from "../../ui/button";
import { Disclosure } from "../../ui/layout";
import { Code } from "../../ui/text/code";
import { JsonView } from "../../ui/text/json-view";
import { asCurl } from "./as-curl";
import { Part } from "./part";

const lines = (headers: Record<string, string> = {}) =>
  Object.entries(headers).map(([name, value]) => `${name}: ${value}`);

const isHttp = ({ method }: { method: string }) => METHODS.some((other) => other === method);

/** Only HTTP calls have a status. SQL and MCP calls report errors in their result. */
function labelOf({ request, response }: Exchange): string {
  if (!request) return "Before trimming";
  const sent = `${request.method} ${request.url.replace(/^\w+:\/\/[^/]+/, "")}`;
  return isHttp(request) ? `${sent} → ${response?.status ?? "no answer"}` : sent;
}

export function ExchangeView({ exchange }: { exchange: Exchange }) {
  const { request, response } = exchange;
  return (
    <Disclosure label={<span className="truncate font-mono font-normal">{labelOf(exchange)}</span>}>
      {request && (
        <Part
          label="request"
          aside={
            isHttp(request) && (
              <span className="ms-auto">
                <CopyButton label="Copy as cURL" text={asCurl(request)} />
              </span>
            )
          }
        >
          <Code
            text={[
              `${request.method} ${request.url}`,
              ...lines(request.headers),
              ...(request.body ? ["", request.body] : []),
            ].join("\n")}
          />
        </Part>
      )}
      {response && (
        <Part label="response" aside={response.body === undefined && "Its body is in the tool_result."}>
          {response.status && <Code text={[`HTTP ${response.status}`, ...lines(response.headers)].join("\n")} />}
          {response.body !== undefined && <JsonView text={response.body || "(empty)"} />}
        </Part>
      )}
    </Disclosure>
  );
}
