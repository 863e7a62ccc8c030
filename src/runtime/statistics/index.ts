export { Statistic } from "./declared.js";
export { boundsBefore, shareAbove, shareBelow, shareBetween, sharesAmong, shareThat } from "./histogram.js";
export {
  hasPartitionStats,
  onlyPartitions,
  partitionsOf,
  type ScanPartition,
  somePartitionsOf,
} from "./partitions.js";
export { binsOf, type KeyBins, type SampleBin, sampleOf, type TableSample, type Variety } from "./sample.js";
export { columnStats, columnWidth, type CommonValue, tableBytes, tableRows } from "./sizes.js";
export {
  bucketedBy,
  compoundKeys,
  foreignKeysTo,
  type Index,
  indexesOf,
  isPartitionColumn,
  keyCount,
  likelyUnique,
  type ScanForeignKey,
  sortedBy,
  type TableKey,
} from "./storage.js";
