import { useQuery } from "@tanstack/react-query";
import { Download, Maximize2 } from "lucide-react";
import { useState } from "react";
import { API_URL } from "../../data/api";
import { useInProject } from "../../data/page-project";
import { Button, buttonClass } from "../../ui/button";
import { Dialog } from "../../ui/dialog";
import { Callout, Loading } from "../../ui/states";
import { JsonView } from "../../ui/text/json-view";

const MAX_SHOWN_MB = 5;

export type StoredResult = { run: string; file: string };

/** Stops reading as soon as the result is more than a page can show. */
async function fetchResult(address: string, signal: AbortSignal): Promise<string> {
  const response = await fetch(address, { signal });
  if (!response.ok) throw new Error((await response.json()).error.message);
  let size = 0;
  const gate = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MAX_SHOWN_MB * 2 ** 20) controller.error();
      else controller.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(gate)).text().catch((error) => {
    throw size > MAX_SHOWN_MB * 2 ** 20 ? new Error(`It is over ${MAX_SHOWN_MB} MB. Download it to read it.`) : error;
  });
}

function Contents({ address }: { address: string }) {
  const { data, error } = useQuery({
    queryKey: [address],
    queryFn: ({ signal }) => fetchResult(address, signal),
    // A file never changes, and is too large to keep once it is closed.
    staleTime: Infinity,
    gcTime: 0,
    retry: false,
  });
  if (error) return <Callout>{error.message}</Callout>;
  return data === undefined ? <Loading /> : <JsonView text={data} />;
}

/** Buttons to open or download the full result, when the model got only a part of it. */
export function WholeResult({ run, file }: StoredResult) {
  const [open, setOpen] = useState(false);
  const address = useInProject()(`${API_URL}/runs/${encodeURIComponent(run)}/files/${file}`);
  return (
    <div className="flex flex-wrap items-center gap-x-1 text-xs text-muted">
      <span className="me-auto">The model was given a part of this result.</span>
      <Button small look="quiet" icon={Maximize2} onClick={() => setOpen(true)}>
        Open the full result
      </Button>
      <a href={address} download className={buttonClass("quiet", true)}>
        <Download /> Download
      </a>
      {open && (
        <Dialog wide title="Full result" onClose={() => setOpen(false)}>
          <Contents address={address} />
        </Dialog>
      )}
    </div>
  );
}
