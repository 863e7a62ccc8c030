const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, magenta: 35, cyan: 36 } as const;

export type Style = keyof typeof CODES;

/** Colours text for a stream that is a terminal, unless NO_COLOR is set. */
export function painter(stream: NodeJS.WriteStream = process.stdout): (style: Style, text: string) => string {
  const colour = stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  return (style, text) => (colour ? `\x1b[${CODES[style]}m${text}\x1b[0m` : text);
}

/** Writes a result, and a line break, to stdout. */
export function print(text: string): void {
  clearProgress();
  process.stdout.write(`${text}\n`);
}

export function warn(text: string): void {
  clearProgress();
  // The compiler's warnings come with their place and their label.
  const label = /^.*:\d+:\d+ warning: /.test(text) ? "" : `${painter(process.stderr)("yellow", "warning:")} `;
  process.stderr.write(`${label}${text}\n`);
}

/** In a log, a line of progress this often shows life without flooding. */
const LOG_EVERY_MS = 2000;
let lastLogged: number | undefined;
let showing = false;

/** Says on stderr what is being done: on a terminal in one line that is overwritten, elsewhere now and then. */
export function progress(text: string): void {
  if (process.stderr.isTTY) {
    process.stderr.write(`\r\x1b[K${text.slice(0, (process.stderr.columns || 80) - 1)}`);
    showing = true;
  } else if (performance.now() - (lastLogged ??= performance.now()) >= LOG_EVERY_MS) {
    process.stderr.write(`${text}\n`);
    lastLogged = performance.now();
  }
}

export function clearProgress(): void {
  if (showing) process.stderr.write("\r\x1b[K");
  showing = false;
}
