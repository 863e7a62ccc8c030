#!/usr/bin/env bash
# Installs costc into an empty folder as a user would, and runs the starter project there, on DuckDB and on PGlite.
# It needs the registry. `git` installs the last commit, and `tarball` the files as they are.
# usage: install.sh tarball|git
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

case ${1:-} in
  tarball) source=$work/$(cd "$root" && npm pack --silent --pack-destination "$work") ;;
  git) source=git+file://$root ;;
  *) echo "usage: install.sh tarball|git" >&2; exit 2 ;;
esac

mkdir "$work/project"
cd "$work/project"
npm install --silent --no-audit --no-fund --prefix . "$source" tsx typescript@~6.0

# Runs a command, and fails unless its output matches the pattern.
expect() {
  local pattern=$1 output
  shift
  output=$("$@" 2>&1) || { printf '%s\nfailed: %s\n' "$output" "$*"; exit 1; }
  grep -Eq "$pattern" <<<"$output" || { printf '%s\nno "%s" from: %s\n' "$output" "$pattern" "$*"; exit 1; }
  echo "ok: $*"
}

expect 'created model.cost' npx costc init
expect 'planner.ts' npx costc build model.cost --out generated
expect 'BloomJoin' npx costc plan
expect 'passed' npx costc verify --rule BloomJoin

# costc.json names the data, which DuckDB reads unless another engine is named.
expect '3 passed. Rows were checked' npx costc test
expect '^DuckDB .* runs' npx costc ab model.cost model.cost:Saturated --run --html report.html
expect '3 passed. Rows were checked' npx costc test --engine pglite
expect '^PostgreSQL .*PGlite.* runs' npx costc ab model.cost model.cost:Saturated --run --engine pglite

npx tsc
expect 'BloomJoin' npx tsx main.ts

# The tutorial puts another model under the same program.
awk '/^```$/ && inside { exit } inside; /^```cost$/ { inside = 1 }' "$root/docs/guides/tutorial.md" >mine.cost
expect 'planner.ts' npx costc build mine.cost --out generated
expect 'MapSideAggregate' npx tsx main.ts

# A model's planner and its imports from the library must also work when the model is somebody else's.
for model in ${COSTC_SHARED:+group-join big-memory}; do
  expect 'planner.ts' npx costc build "$COSTC_SHARED/cases/models/$model.cost" --out "generated/$model"
  echo "import { planner } from './generated/$model/planner.js'; console.log(planner.model.name);" >other.ts
  expect "^$model\$" npx tsx other.ts
done
npx tsc
