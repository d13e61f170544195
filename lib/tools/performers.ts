import type { Action } from "../core/definitions/actions";
import { asText } from "../core/json";
import type { Performer } from "./action";
import { performHttp } from "./http";

export const PERFORMERS: { [Kind in Action["kind"]]: Performer<Kind> } = {
  http: performHttp,
  fixed: async ({ reply }) => ({ text: reply }),
  agent: (_, input, { askAgent }) => {
    const [only, ...others] = Object.values(input);
    return askAgent(asText(only !== undefined && others.length === 0 ? only : input));
  },
};
