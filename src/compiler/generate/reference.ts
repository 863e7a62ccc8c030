import { format } from "prettier";
import { listMethods, mathFunctions, members, records, variants } from "../library/index.js";

/** A builtin, under the name by which a table of the reference asks for it. */
interface Row {
  readonly on: string;
  readonly form: string;
  readonly type: string;
  readonly doc: string;
}

/** A comment that names receivers, and the table below it. */
const TABLE = /^<!-- ([\w[\], ]+) -->\n\n(?:\|.*\n)+/gm;

const HEADINGS: Readonly<Record<string, readonly string[]>> = {
  functions: ["Function", "Type"],
  constructors: ["Constructor", "Type"],
  records: ["Record", "Fields"],
};

/** docs/reference/library.md with its tables written anew. Throws if a builtin belongs in none of them. */
export async function withTables(page: string): Promise<string> {
  const rows = rowsOfLibrary();
  const placed = new Set<string>();
  const text = page.replace(TABLE, (_, names: string) => {
    const receivers = names.split(", ");
    for (const receiver of receivers) placed.add(receiver);
    const isShared = receivers.length > 1;
    const heading = [...(isShared ? ["On"] : []), ...(HEADINGS[names] ?? ["Member", "Type"]), "Meaning"];
    const listed = receivers.flatMap((receiver) => rows.filter(({ on }) => on === receiver));
    // A member that several receivers have alike is listed once.
    const cells = listed.flatMap((row) => {
      const alike = listed.filter((other) => isAlike(row, other));
      if (alike[0] !== row) return [];
      const type = alike.every((other) => other.type === row.type) ? code(row.type) : "Its own type";
      return [
        [...(isShared ? [alike.map(({ on }) => code(on)).join(", ")] : []), code(row.form), type, row.doc],
      ];
    });
    const lines = [heading, heading.map(() => "---"), ...cells];
    return `<!-- ${names} -->\n\n${lines.map((line) => `| ${line.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |\n`).join("")}`;
  });
  const lost = rows.find(({ on }) => !placed.has(on));
  if (lost) throw new Error(`docs/reference/library.md has no table for the members of ${lost.on}`);
  return format(text, { parser: "markdown" });
}

function code(text: string): string {
  return `\`${text}\``;
}

function isAlike(a: Row, b: Row): boolean {
  return a.form === b.form && a.doc === b.doc && (a.type === b.type || (a.type === a.on && b.type === b.on));
}

function rowsOfLibrary(): Row[] {
  const typed = (fields: readonly (readonly [string, string])[]): string =>
    fields.map(([name, type]) => `${name}: ${type}`).join(", ");
  const generic = (on: string, table: Readonly<Record<string, readonly [string, string]>>): Row[] =>
    Object.entries(table).map(([name, [signature, doc]]) => {
      const colon = signature.lastIndexOf(": ");
      return { on, form: name + signature.slice(0, colon), type: signature.slice(colon + 2), doc };
    });
  return [
    ...generic("[T]", listMethods),
    ...generic("functions", mathFunctions),
    ...members.map(({ on = "functions", name, parameters, returns, doc, estimate }) => ({
      on,
      form: parameters ? `${name}(${typed(parameters)})` : name,
      type: returns,
      doc: estimate ? `${doc} **Estimate.**` : doc,
    })),
    ...variants.map(({ of, name, fields, doc }) => ({
      on: "constructors",
      form: `${name}(${typed(Object.entries(fields))})`.replace("()", ""),
      type: of,
      doc,
    })),
    ...records.map(({ name, fields, doc }) => ({ on: "records", form: name, type: typed(fields), doc })),
  ];
}
