// Writes the shop of schema.sql as Parquet files.
// usage: tsx examples/data.ts [FOLDER] [SALES]
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";

const [folder = ".costc/shop", sales = "1000000"] = process.argv.slice(2);

mkdirSync(folder, { recursive: true });
const database = await DuckDBInstance.create(":memory:", { autoinstall_known_extensions: "false" });
const connection = await database.connect();
await connection.run("SET VARIABLE sales = $1::INTEGER", [sales]);
await connection.run(readFileSync(new URL("generate.sql", import.meta.url), "utf8"));
for (const [table] of (await connection.runAndReadAll("SHOW TABLES")).getRows()) {
  await connection.run(`COPY ${table} TO $1`, [join(folder, `${table}.parquet`)]);
}
connection.closeSync();
database.closeSync();
