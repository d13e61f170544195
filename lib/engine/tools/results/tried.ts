import type { Tool } from "../../../core/definitions/tool";
import { DEFAULTS, LIMITS } from "../../../core/limits";
import type { Execution } from "../execute";
import { fit, shortened } from "./fit";

/**
 * Prepares an execution for "Try it". No file is stored. The untrimmed response is included, shortened if needed,
 * because the user picks the fields to keep from it.
 */
export async function forTryIt(tool: Tool, { response = "", ...execution }: Execution): Promise<Execution> {
  const { result } = await fit(execution.result, tool.maxResultLength ?? DEFAULTS.maxResultLength);
  if (result.isError || !response || result.content === response) return { ...execution, result };
  const limit = LIMITS.recordedBodyLength;
  const body = response.length > limit ? (await shortened(response, limit)).text : response;
  return {
    ...execution,
    result,
    exchange: { ...execution.exchange, response: { ...execution.exchange?.response, body } },
  };
}
