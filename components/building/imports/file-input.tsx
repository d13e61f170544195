import { useFieldProps } from "../../ui/field";

export function FileInput({ accept, onChange }: { accept: string; onChange(file: File): void }) {
  return (
    <input
      type="file"
      accept={accept}
      {...useFieldProps()}
      onChange={({ target }) => target.files?.[0] && onChange(target.files[0])}
      className="rounded-md border border-dashed border-edge p-2 text-muted file:me-3 file:min-h-7 file:rounded-md file:bg-hover file:px-3 file:font-medium file:text-ink"
    />
  );
}
