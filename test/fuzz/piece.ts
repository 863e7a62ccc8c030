/** SQL text as a tree, in which a piece may list simpler ones that could stand in its place. */
export type Piece = string | { parts: Piece[]; simpler: Piece[] };

export function sql(strings: TemplateStringsArray, ...values: Piece[]): Piece {
  return { parts: strings.flatMap((string, i) => [string, values[i] ?? ""]), simpler: [] };
}

export const orElse = (piece: Piece, ...simpler: Piece[]): Piece => ({ parts: [piece], simpler });

export const optional = (piece: Piece) => orElse(piece, "");

export function joined(pieces: Piece[], separator = ", "): Piece {
  return { parts: pieces.flatMap((piece, i) => (i > 0 ? [separator, piece] : [piece])), simpler: [] };
}

export function render(piece: Piece): string {
  return typeof piece === "string" ? piece : piece.parts.map(render).join("");
}

/** Each tree with one piece simplified, outermost first. Some name a column that is gone. */
export function* simplerPieces(piece: Piece): Generator<Piece> {
  if (typeof piece === "string") return;
  yield* piece.simpler;
  for (const [i, part] of piece.parts.entries())
    for (const simpler of simplerPieces(part)) yield { ...piece, parts: piece.parts.with(i, simpler) };
}
