#!/usr/bin/env node
// The installed command. Compiling its code would take longer than most commands run, so it keeps what V8 compiled,
// beside that code. Node 22 has `module.enableCompileCache` for this.

// An `import` of these would load parts of Node that no command uses.
const fs = process.getBuiltinModule("node:fs");
const { createRequire } = process.getBuiltinModule("node:module");
const { Script } = process.getBuiltinModule("node:vm");
const { crc32 } = process.getBuiltinModule("node:zlib");

/** A checksum of the code and of the rest of the file, and the number of modules that had run. */
const HEADER = 8;

const filename = `${import.meta.dirname}/commands.cjs`;
const code = fs.readFileSync(filename);
// V8 itself refuses what another version or other flags have made, but not what is stale or damaged.
const checksum = (cache: Buffer): number => crc32(cache.subarray(4), crc32(code));

// Each command runs its own part of the code.
const command = /^[a-z]+$/.exec(process.argv[2] ?? "")?.[0] ?? "help";
const path = `${import.meta.dirname}/cache/${command}-${process.version}`;

function read(): Buffer | undefined {
  try {
    const cache = fs.readFileSync(path);
    return cache.readUInt32LE(0) === checksum(cache) ? cache : undefined;
  } catch {
    return undefined;
  }
}

function write(modules: number): void {
  try {
    fs.mkdirSync(`${import.meta.dirname}/cache`, { recursive: true });
    fs.accessSync(`${import.meta.dirname}/cache`, fs.constants.W_OK);
    const cache = Buffer.concat([Buffer.alloc(HEADER), script.createCachedData()]);
    cache.writeUInt32LE(modules, 4);
    cache.writeUInt32LE(checksum(cache), 0);
    (require("write-file-atomic") as typeof import("write-file-atomic")).sync(path, cache, { fsync: false });
  } catch {
    // In a read-only installation, every run compiles.
  }
}

const cache = read();
const require = createRequire(filename);
const script = new Script(code.toString(), { filename, cachedData: cache?.subarray(HEADER) });
const ran = { modules: 0 };

// V8 compiles a function at its first call, so a run that went further than those before it has more to keep.
process.on("exit", (status) => {
  const known = cache && !script.cachedDataRejected ? cache.readUInt32LE(4) : 0;
  if (status === 0 && ran.modules > known) write(ran.modules);
});
(script.runInThisContext() as (...parameters: unknown[]) => void)(require, filename, ran);
