export function identifier(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

export function string(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** A list of files for a reader, which would otherwise take `*`, `?` and `[` as wildcards. */
export function fileList(files: readonly { readonly path: string }[]): string {
  return `[${files.map(({ path }) => string(path.replace(/[*?[]/g, "[$&]"))).join(", ")}]`;
}
