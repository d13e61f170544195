import { useMutation, useQueryClient } from "@tanstack/react-query";
import { toast } from "sonner";
import { refresh } from "./refresh";

/**
 * A request that changes something. Afterwards whatever is on screen is fetched again.
 * A failure is shown in a toast, unless the caller shows it `inPlace`.
 */
export function useAction<Input = void, Output = unknown>(
  act: (input: Input) => Promise<Output>,
  { onDone, inPlace = false }: { onDone?: (output: Output, input: Input) => void; inPlace?: boolean } = {},
) {
  const client = useQueryClient();
  const mutation = useMutation({
    mutationFn: (input: Input) => act(input),
    onSuccess(output, input) {
      onDone?.(output, input);
      return refresh(client);
    },
    onError: (error) => void (inPlace || toast.error(error.message)),
  });
  return { ...mutation, isChanging: mutation.isPending };
}
