export { shareAbove, shareBelow, shareBetween } from "./histogram.js";
export { columnStats, columnWidth, type CommonValue, tableBytes, tableRows } from "./sizes.js";
export {
  bucketedBy,
  type Index,
  indexesOf,
  isPartitionColumn,
  partitionsOf,
  type ScanPartition,
  sortedBy,
} from "./storage.js";
