import { ArrowUp, Square } from "lucide-react";
import { Button, IconButton } from "../../ui/button";
import { isComposing } from "../../ui/forms/composition";
import { TextArea } from "../../ui/forms/field";
import { useIsSettled } from "../../ui/use-is-settled";

type Props = { text: string; sending: boolean; onChange(text: string): void; onSend(): void; onStop?(): void };

/** Stop replaces Send, so it starts disabled: the second tap of a double tap must not stop the run. */
const StopButton = ({ onStop }: { onStop(): void }) => (
  <Button icon={Square} disabled={!useIsSettled("shown")} onClick={onStop}>
    Stop
  </Button>
);

/** While a run can be stopped, nothing can be sent. */
export function Composer({ text, sending, onChange, onSend, onStop }: Props) {
  const canSend = text.trim() !== "" && !sending && !onStop;
  return (
    <div className="flex items-end gap-2">
      <TextArea
        rows={1}
        aria-label="Message"
        placeholder="Send a message"
        className="max-h-40!"
        value={text}
        onChange={onChange}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.shiftKey || isComposing(event.nativeEvent)) return;
          event.preventDefault();
          if (canSend) onSend();
        }}
      />
      {onStop ? (
        <StopButton onStop={onStop} />
      ) : (
        <IconButton label="Send" look="primary" icon={ArrowUp} disabled={!canSend} onClick={onSend} />
      )}
    </div>
  );
}
