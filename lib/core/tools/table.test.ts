import { expect, test } from "vitest";
import type { Column } from "../definitions/actions";
import { tableSchemaOf, withNewColumns } from "./table";

const texts = (...names) => names.map((name): Column => ({ name, type: "text" }));

test("new columns keep what the builder wrote, removed and bound", () => {
  const before = texts("Item", "Zip", "Colour", "Owner", "Cost");
  const after: Column[] = [...texts("Item", "Cost", "Shelf"), { name: "Zip", type: "number" }];
  const { cost, ...properties } = structuredClone(Object(tableSchemaOf(before).properties));
  Object.assign(properties.item, { description: "As on the label", maxLength: 9 });
  Object.assign(properties.zip, { description: "Of the depot", maxLength: 5 });
  properties.colour.description = "In English";

  const schema = withNewColumns({ type: "object", properties, required: ["item", "colour"] }, before, after, ["owner"]);
  const { cost: _, ...fresh } = Object(tableSchemaOf(after).properties);
  expect(schema).toEqual({
    type: "object",
    required: ["item"],
    properties: {
      ...fresh,
      item: { type: "string", description: "As on the label", maxLength: 9 },
      zip: { type: "number", description: "Of the depot" },
      owner: properties.owner,
    },
  });
});
