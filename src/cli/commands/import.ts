import type { Command } from "commander";
import { editCatalog } from "../../catalog/edit.js";
import type { TableEntry } from "../../catalog/file.js";
import { importInto } from "../../catalog/import/index.js";
import type { PartitionChoice } from "../../catalog/partitions.js";
import { readStandardInput, readText } from "../../io/files.js";
import { partitionChoice } from "../partition.js";
import { print, warn } from "../terminal.js";
import { summarize } from "../text/catalog.js";

interface Options {
  readonly table: string;
  readonly out: string;
  readonly partition?: PartitionChoice;
}

const EXAMPLE = `
Example:
  beeline -e 'DESCRIBE FORMATTED sales' > table.txt
  beeline -e 'DESCRIBE FORMATTED sales price' > price.txt
  costc import table.txt price.txt --table sales --out catalog.json`;

export function register(program: Command): void {
  program
    .command("import")
    .description("Read Hive's DESCRIBE FORMATTED or Spark's DESCRIBE EXTENDED into a catalog.")
    .argument("<file...>", "descriptions of one table, its partitions and its columns; - is stdin")
    .requiredOption("--table <name>", "the table's name in the catalog: sales, or shop.sales")
    .requiredOption("--out <file>", "the catalog to write or update")
    .option("--partition <key=value>", "the partition that the columns' descriptions are of", partitionChoice)
    .addHelpText("after", EXAMPLE)
    .action(run);
}

async function run(paths: readonly string[], { table, out, partition }: Options): Promise<void> {
  const files: { path: string; text: string }[] = [];
  for (const path of paths) {
    files.push({
      path,
      text: path === "-" ? await readStandardInput() : readText(path, "the description"),
    });
  }
  const imported: TableEntry[] = [];
  await editCatalog(out, (before) => {
    const after = importInto(before, table, files, warn, partition);
    imported.push(after.table);
    return after.catalog;
  });
  print(summarize(imported, out));
}
