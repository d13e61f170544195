import type { ComponentProps } from "react";
import { TextArea, useTypedText } from "./field";

const parse = (text: string) => [...new Set(text.split("\n").filter((line) => line.trim()))];
const show = (lines: string[]) => lines.join("\n");

type Props = Omit<ComponentProps<"textarea">, "value" | "onChange"> & {
  lines: string[];
  onChange(lines: string[]): void;
};

/** A list of texts, one on each line. */
export function LinesInput({ lines, onChange, ...props }: Props) {
  const [text, setText] = useTypedText(show(lines), parse, show);
  return (
    <TextArea
      {...props}
      value={text}
      onChange={(typed) => {
        setText(typed);
        onChange(parse(typed));
      }}
    />
  );
}
