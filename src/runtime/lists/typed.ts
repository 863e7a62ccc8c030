// A typed array with a buffer of its own takes longer to make than a small join does to enumerate. So small ones
// are cut from a shared buffer, as Node cuts its own.

const SLAB_BYTES = 1 << 16;

let slab = new ArrayBuffer(0);
let used = 0;

/** The offset of so many unused bytes in `slab`. */
function take(bytes: number): number {
  if (used + bytes > slab.byteLength) [slab, used] = [new ArrayBuffer(SLAB_BYTES), 0];
  const offset = used;
  used += (bytes + 7) & ~7;
  return offset;
}

/** So many zeros. */
export function integers(length: number): Int32Array {
  if (4 * length > SLAB_BYTES / 4) return new Int32Array(length);
  const offset = take(4 * length);
  return new Int32Array(slab, offset, length);
}

/** So many copies of a number. */
export function doubles(length: number, value = 0): Float64Array {
  if (8 * length > SLAB_BYTES / 4)
    return value ? new Float64Array(length).fill(value) : new Float64Array(length);
  const offset = take(8 * length);
  const array = new Float64Array(slab, offset, length);
  if (value) for (let i = 0; i < length; i++) array[i] = value;
  return array;
}
