// A program that embeds the generated planner. First: npx costc build model.cost --out generated

import { bindQuery, loadTables, writeSql } from "costc";
import type { PhysicalNode } from "costc/runtime";
import { planner } from "./generated/planner.js";

const SQL = `
  SELECT r.birth_year, max(t.minutes) AS longest
  FROM trips t JOIN riders r ON r.id = t.rider_id
  WHERE r.pass = 'student'
  GROUP BY r.birth_year`;

function show(node: PhysicalNode, indent: string): void {
  console.log(`${indent}${node.operator} (${Math.round(node.rows)} rows)`);
  for (const input of node.inputs) show(input, `${indent}  `);
}

async function main(): Promise<void> {
  const catalog = await loadTables({ data: "data", schema: "schema.sql" });
  const plan = planner.plan(await bindQuery(SQL, catalog), { settings: { falsePositives: 0.05 } });
  show(plan.root, "");
  console.log(`\n${writeSql(plan.query)}`);
}

void main();
