package dev.sheaf.planner.routing;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.RowHashes;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.Partition;
import dev.sheaf.planner.catalog.PartitionDefinition;
import dev.sheaf.planner.catalog.PartitionKeys;
import dev.sheaf.planner.catalog.Partitions;
import dev.sheaf.planner.catalog.TableDefinition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/// Assigns the rows of a write to tablets, a batch at a time. One thread uses it.
public final class Router {
  private static final int UNNUMBERED = -1;

  private final TableDefinition table;
  private final Kernels kernels;
  private final RowHashes hasher;
  private final List<Integer> partitionColumns;
  private final List<Integer> bucketColumns;
  private final boolean keyIsOneLong;
  private final List<VectorBuffer> keyBuffers;
  private final List<Tablet> tablets = new ArrayList<>();
  private final Map<Long, Integer> firstTabletsById = new HashMap<>();
  private @Nullable PartitionFinder finder;

  /// By position in the finder's partitions, the number of bucket 0, and the number of buckets.
  private int[] firstTablets = new int[0];

  private int[] bucketCounts = new int[0];
  private int[] targets = new int[0];
  private long randomHash = ThreadLocalRandom.current().nextLong();

  public Router(TableDefinition table, Workspace workspace) {
    List<Integer> key = table.partitioning().columnIds();
    this.table = table;
    this.kernels = workspace.kernels();
    this.hasher = new RowHashes(kernels);
    this.partitionColumns = key.stream().map(table::position).toList();
    this.bucketColumns = table.distribution().columnIds().stream().map(table::position).toList();
    this.keyIsOneLong = key.size() == 1 && fitsLong(table.column(key.getFirst()).type());
    this.keyBuffers = key.stream().map(_ -> workspace.newVectorBuffer()).toList();
  }

  /// Routes at least one row, whose columns are the table's, in order.
  ///
  /// @throws SheafException if a row fits no partition and the table makes none
  public Routing route(Batch batch, Partitions partitions) {
    PartitionFinder finder = finderFor(partitions);
    int rows = batch.rows();
    if (targets.length < rows) {
      targets = new int[rows];
    }
    if (partitionColumns.isEmpty()) {
      return withinPartition(batch, partitions, 0);
    }
    List<FlatVector> key = new ArrayList<>();
    for (int index = 0; index < partitionColumns.size(); index++) {
      key.add(keyBuffers.get(index).flatten(batch.column(partitionColumns.get(index))));
    }
    if (keyIsOneLong) {
      IntegerVector column = (IntegerVector) key.getFirst();
      int position = finder.findAll(column);
      if (position == PartitionFinder.NOT_FOUND) {
        position = finder.findAll(column.tightened(kernels));
      }
      if (position != PartitionFinder.NOT_FOUND) {
        return withinPartition(batch, partitions, position);
      }
      finder.findEach(column, targets);
    } else {
      finder.findEach(key, hasher.of(batch, partitionColumns), rows, targets);
    }
    for (int row = 0; row < rows; row++) {
      if (targets[row] == PartitionFinder.NOT_FOUND) {
        return missing(key, rows, partitions);
      }
    }
    long[] hashes = hashBuckets(batch);
    for (int row = 0; row < rows; row++) {
      int position = targets[row];
      targets[row] =
          firstTablet(partitions, position) + Hashes.bucketOf(hashes[row], bucketCounts[position]);
    }
    return new Routing.Scattered(targets);
  }

  /// Tablets are numbered from 0 as their partitions first get a row, and keep their numbers.
  public int tabletCount() {
    return tablets.size();
  }

  public Tablet tablet(int number) {
    return tablets.get(number);
  }

  private Routing withinPartition(Batch batch, Partitions partitions, int position) {
    int first = firstTablet(partitions, position);
    int buckets = bucketCounts[position];
    if (buckets == 1 || bucketColumns.isEmpty()) {
      return new Routing.Together(first + Hashes.bucketOf(randomHash++, buckets));
    }
    long[] hashes = hashBuckets(batch);
    for (int row = 0, rows = batch.rows(); row < rows; row++) {
      targets[row] = first + Hashes.bucketOf(hashes[row], buckets);
    }
    return new Routing.Scattered(targets);
  }

  /// Random buckets take a batch's rows together.
  private long[] hashBuckets(Batch batch) {
    long[] hashes = hasher.of(batch, bucketColumns);
    if (bucketColumns.isEmpty()) {
      Arrays.fill(hashes, 0, batch.rows(), randomHash++);
    }
    return hashes;
  }

  private int firstTablet(Partitions partitions, int position) {
    if (firstTablets[position] == UNNUMBERED) {
      Partition partition = partitions.list().get(position);
      firstTablets[position] =
          firstTabletsById.computeIfAbsent(partition.id(), _ -> number(partition));
      bucketCounts[position] = partition.buckets();
    }
    return firstTablets[position];
  }

  private int number(Partition partition) {
    int first = tablets.size();
    for (int bucket = 0; bucket < partition.buckets(); bucket++) {
      tablets.add(new Tablet(partition, bucket));
    }
    return first;
  }

  @SuppressWarnings("ReferenceEquality") // An equal copy only costs a new finder.
  private PartitionFinder finderFor(Partitions partitions) {
    if (finder == null || finder.partitions() != partitions) {
      finder = new PartitionFinder(partitions, keyIsOneLong);
      firstTablets = new int[partitions.list().size()];
      bucketCounts = new int[firstTablets.length];
      Arrays.fill(firstTablets, UNNUMBERED);
    }
    return finder;
  }

  private Routing missing(List<FlatVector> columns, int rows, Partitions partitions) {
    // By first key, so that the rows of a partition that is already here are told from the others.
    TreeMap<List<Value>, PartitionDefinition> missing = new TreeMap<>(PartitionKeys.ORDER);
    for (int row = 0; row < rows; row++) {
      if (targets[row] != PartitionFinder.NOT_FOUND) {
        continue;
      }
      List<Value> key = PartitionFinder.keyOf(columns, row);
      Map.Entry<List<Value>, PartitionDefinition> nearest = missing.floorEntry(key);
      if (nearest == null || !nearest.getValue().keys().contains(key)) {
        PartitionDefinition partition =
            AutomaticPartitions.holding(key, table).orElseThrow(() -> fitsNoPartition(key));
        missing.put(partition.keys().first(), partition);
      }
    }
    if (partitions.list().size() + missing.size() > Partitions.MAX_COUNT) {
      throw new SheafException(
          ErrorCode.LIMIT_EXCEEDED,
          "Table %s would have more than %d partitions; partition it more coarsely"
              .formatted(table.name(), Partitions.MAX_COUNT));
    }
    return new Routing.Missing(List.copyOf(missing.values()));
  }

  private SheafException fitsNoPartition(List<Value> key) {
    List<String> parts = new ArrayList<>();
    for (int index = 0; index < key.size(); index++) {
      ColumnDefinition column = table.columns().get(partitionColumns.get(index));
      parts.add(column.name() + " = " + ValueText.describe(key.get(index), column.type()));
    }
    return new SheafException(
        ErrorCode.INVALID_VALUE,
        "No partition of table %s holds the row with %s"
            .formatted(table.name(), String.join(" and ", parts)));
  }

  private static boolean fitsLong(DataType type) {
    return type.physical() == PhysicalType.INTEGER && !type.isWide();
  }
}
