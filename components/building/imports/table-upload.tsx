import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { Inputs, Outputs } from "@/lib/api/client";
import { SOURCE_LIMITS } from "@/lib/core/limits";
import { api } from "../../data/api";
import { base64Of } from "../../data/base64";
import { Field, FileInput, NumberInput, Select } from "../../ui/forms/field";
import { Disclosure } from "../../ui/layout";
import { Callout, Loading } from "../../ui/states";

export type Upload = Inputs["tables"]["preview"];
type Options = Omit<Upload, "file" | "content">;
type Table = NonNullable<Outputs["tables"]["preview"]["table"]>;

const TYPES = { text: "Text", number: "Number", date: "Date", boolean: "Yes or no" };
const AS_SHOWN: ["", string] = ["", "Detect automatically"];
const ENCODINGS = {
  "": AS_SHOWN[1],
  "windows-1252": "Western European",
  "windows-1250": "Central European",
  "windows-1251": "Cyrillic",
  "windows-1256": "Arabic",
  gb18030: "Chinese, simplified",
  big5: "Chinese, traditional",
  shift_jis: "Japanese",
  "euc-kr": "Korean",
  "utf-16": "UTF-16",
};

/** A file and how to read it. `ready` is set once it reads without a problem. */
export function useTableUpload() {
  const [chosen, setChosen] = useState<{ file: File; options: Options }>();
  const preview = useMutation({
    async mutationFn({ file, options }: NonNullable<typeof chosen>) {
      if (file.size > SOURCE_LIMITS.tableBytes)
        throw new Error(`A file can be ${SOURCE_LIMITS.tableBytes / 2 ** 20} MB at most.`);
      const upload: Upload = { ...options, file: file.name, content: await base64Of(file) };
      return { upload, ...(await api.tables.preview(upload)) };
    },
  });
  function choose(file: File, options: Options) {
    setChosen({ file, options });
    preview.mutate({ file, options });
  }
  return { chosen, choose, preview, ready: preview.data?.table && preview.data.upload };
}

function Sample({
  table,
  textColumns = [],
  onChange,
}: {
  table: Table;
  textColumns?: string[];
  onChange(textColumns: string[]): void;
}) {
  return (
    <div className="max-h-60 overflow-auto rounded-md border">
      <table aria-label="Preview" className="w-full text-xs whitespace-nowrap">
        <thead className="sticky top-0 bg-sunken">
          <tr>
            {table.columns.map(({ name, type }) => {
              // The preview adds the cells' unit to the name of a column of amounts, so the name in the file may lack
              // it.
              const inFile = type === "number" ? [name, name.replace(/ \([^()]+\)$/, "")] : [name];
              const isForced = textColumns.includes(name);
              return (
                <th key={name} className="px-2.5 py-1.5 text-start align-top font-medium">
                  <bdi className="block">{name}</bdi>
                  <select
                    aria-label={`Type of ${name}`}
                    disabled={type === "text" && !isForced}
                    value={type}
                    onChange={({ target }) =>
                      onChange(
                        target.value === "text"
                          ? [...textColumns, ...inFile]
                          : textColumns.filter((other) => other !== name),
                      )
                    }
                    className="min-h-6 bg-sunken font-normal text-muted disabled:appearance-none"
                  >
                    <option value={isForced ? "" : type}>{isForced ? "Detect automatically" : TYPES[type]}</option>
                    {(isForced || type !== "text") && <option value="text">{TYPES.text}</option>}
                  </select>
                </th>
              );
            })}
          </tr>
        </thead>
        <tbody>
          {[...table.sample.entries()].map(([row, cells]) => (
            <tr key={row} className="border-t">
              {table.columns.map(({ name }, i) => (
                <td key={name} className="max-w-64 truncate px-2.5 py-1">
                  <bdi>{String(cells[i] ?? "")}</bdi>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function TableUpload({ chosen, choose, preview }: ReturnType<typeof useTableUpload>) {
  const { table, problem, sheets = [] } = preview.data ?? {};
  const { options = {} } = chosen ?? {};
  const edit = (patch: Options) => chosen && choose(chosen.file, { ...options, ...patch });
  return (
    <>
      <div className="flex gap-3">
        <Field label="CSV or Excel file" className="flex-1">
          <FileInput accept=".csv,.tsv,.txt,.xlsx,.xlsm,.xls,.ods" onChange={(file) => choose(file, {})} />
        </Field>
        {sheets.length > 1 && (
          <Field label="Sheet" className="w-48">
            <Select
              value={options.sheet ?? sheets[0]}
              options={sheets.map((sheet) => [sheet, sheet])}
              onChange={(sheet) => edit({ sheet, headerRow: undefined })}
            />
          </Field>
        )}
      </div>
      {preview.isPending && <Loading />}
      <Callout>{problem ?? preview.error?.message}</Callout>
      {table && (
        <div className="flex flex-col gap-1.5">
          <Sample table={table} textColumns={options.textColumns} onChange={(textColumns) => edit({ textColumns })} />
          <p className="text-xs text-muted">
            Showing {table.sample.length} of {table.rows.toLocaleString()} rows. {table.notes.join(" ")}
          </p>
        </div>
      )}
      {chosen && (
        <Disclosure
          key={String(Boolean(problem) || Object.keys(options).length > 0)}
          label="Import options"
          open={Boolean(problem) || Object.keys(options).length > 0}
        >
          <div className="grid grid-cols-2 gap-3 md:grid-cols-4">
            <Field label="Header row">
              <NumberInput
                step={1}
                placeholder={String(table?.headerRow ?? "")}
                value={options.headerRow}
                onChange={(headerRow) => edit({ headerRow })}
              />
            </Field>
            <Field label="Dates">
              <Select
                value={options.dateOrder ?? ""}
                options={[AS_SHOWN, ["day-first", "Day first: 31/01"], ["month-first", "Month first: 01/31"]]}
                onChange={(order) => edit({ dateOrder: order || undefined })}
              />
            </Field>
            <Field label="Decimal mark">
              <Select
                value={options.decimalMark ?? ""}
                options={[AS_SHOWN, [".", "Point: 1,234.5"], [",", "Comma: 1.234,5"]]}
                onChange={(mark) => edit({ decimalMark: mark || undefined })}
              />
            </Field>
            {sheets.length === 0 && (
              <Field label="Encoding">
                <Select<string>
                  value={options.encoding ?? ""}
                  options={ENCODINGS}
                  onChange={(encoding) => edit({ encoding: encoding || undefined })}
                />
              </Field>
            )}
          </div>
        </Disclosure>
      )}
    </>
  );
}
