import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { format } from "../../../src/compiler/format/index.js";
import { packageRoot } from "../../../src/compiler/package-root.js";
import { describeShared, shared } from "../../support/shared.js";

const path = (file: string) => join(packageRoot, "test/compiler/format", file);
const messy = readFileSync(path("messy.cost"), "utf8");

test("a messy file gets the standard layout, which then stays", async () => {
  const tidy = format(messy, "messy.cost");
  await expect(tidy).toMatchFileSnapshot(path("tidy.cost"));
  expect(format(tidy, "tidy.cost")).toBe(tidy);
});

test("line endings are kept", () => {
  expect(format(messy.replaceAll("\n", "\r\n"), "a.cost")).toBe(
    format(messy, "a.cost").replaceAll("\n", "\r\n"),
  );
});

test.each([
  ["", ""],
  ["\n\n// Only this.  ", "// Only this.\n"],
  ["\uFEFF// A mark.\nparam a=1", "// A mark.\nparam a = 1\n"],
])("%j becomes %j", (text, expected) => {
  expect(format(text, "a.cost")).toBe(expected);
});

test("the command changes only the files that it understands, and none with --check", () => {
  const folder = mkdtempSync(join(tmpdir(), "costc-fmt-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, "deep"));
  const files = {
    "broken.cost": "param   a =",
    "latin.cost": "// caf\xe9\nparam   a = 1",
    "deep/sound.cost": "param   a=1",
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text, "latin1");
  const contents = () => Object.keys(files).map((name) => readFileSync(join(folder, name), "latin1"));
  const run = (...args: string[]) =>
    spawnSync(process.execPath, ["--import", "tsx", "src/cli/main.ts", "fmt", ...args], {
      cwd: packageRoot,
      encoding: "utf8",
    });

  expect(run(join(folder, "deep"), "--check")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("sound.cost is not formatted"),
  });
  expect(contents()).toEqual(Object.values(files));
  expect(run(folder)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/broken.cost:1:11 error[^]*not UTF-8/),
  });
  expect(contents()).toEqual([files["broken.cost"], files["latin.cost"], "param a = 1\n"]);
});

describeShared("the fixed cases", () => {
  test.each(["big-memory", "group-join", "refused-three-mistakes", "unsound-pushdown"])(
    "%s is already formatted",
    (name) => {
      const text = readFileSync(shared("cases/models", `${name}.cost`), "utf8");
      expect(format(text, name)).toBe(text);
    },
  );
});
