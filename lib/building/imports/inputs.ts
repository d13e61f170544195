import type { ActionOf, Placement } from "../../core/definitions/actions";
import { type JsonObject, sameJson } from "../../core/json/json";
import { uniqueName } from "../../core/text/unique-name";
import { placementOf } from "../../core/tools/tool-rules";

/** One value that a request takes. `name` is its name in the request, which may differ from the input's name. */
export type Slot = Placement & { name: string; schema: JsonObject; required: boolean };

/** Gives each slot an input name. If names clash, the later slot gets its place as a prefix, as in `query_id`. */
export function nameInputs<Named extends Slot>(slots: Named[]): Map<string, Named> {
  const inputs = new Map<string, Named>();
  for (const slot of slots) {
    const wanted = inputs.has(slot.name)
      ? `${slot.within?.at(-1) ?? slot.in.replace("-", "_")}_${slot.name}`
      : slot.name;
    inputs.set(
      uniqueName(wanted, (other) => inputs.has(other)),
      slot,
    );
  }
  return inputs;
}

export const inputSchemaOf = (inputs: Map<string, Slot>): JsonObject => ({
  type: "object",
  properties: Object.fromEntries([...inputs].map(([input, { schema }]) => [input, schema])),
  required: [...inputs].filter(([, { required }]) => required).map(([input]) => input),
});

/** The action, with a placement for every input that does not go to its default place. */
export function withPlacements(action: ActionOf<"http">, inputs: Map<string, Slot>): ActionOf<"http"> {
  const placements = [...inputs].flatMap(
    ([input, { in: place, name, within, style, explode, contentType, filename }]) => {
      const placement = {
        in: place,
        ...(name !== input && place !== "whole-body" && { name }),
        ...(within?.length && { within }),
        ...(style && { style }),
        ...(contentType && { contentType }),
        ...(filename !== undefined && { filename }),
        ...(explode !== undefined && { explode }),
      };
      return sameJson(placement, placementOf(action, input)) ? [] : [[input, placement]];
    },
  );
  return placements.length > 0 ? { ...action, inputs: Object.fromEntries(placements) } : action;
}
