package dev.sheaf.spark;

import com.google.common.base.Suppliers;
import com.google.common.math.LongMath;
import java.net.URI;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.apache.arrow.flight.FlightEndpoint;
import org.apache.arrow.flight.Location;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** A query whose partitions, and any retries of them, all read one snapshot. */
final class SheafScan implements Batch, Scan, SupportsReportStatistics {
  private static final int PARTITIONS_PER_CORE = 2;
  private static final int MOST_PARTITIONS = 10_000;

  private final String query;
  private final StructType schema;
  private final Supplier<Client.Result> result;

  /** Its home is the node that holds its rows, if the server is one of a cluster. */
  private record Partition(Login login, byte[] ticket, @Nullable URI home)
      implements InputPartition {
    Partition(Login login, FlightEndpoint endpoint) {
      this(
          login,
          endpoint.getTicket().getBytes(),
          endpoint.getLocations().stream().findFirst().map(Location::getUri).orElse(null));
    }

    @Override
    public String[] preferredLocations() {
      return home == null ? new String[0] : new String[] {home.getHost()};
    }
  }

  private record Estimate(OptionalLong sizeInBytes, OptionalLong numRows) implements Statistics {}

  private record Readers() implements PartitionReaderFactory {
    @Override
    public boolean supportColumnarReads(InputPartition partition) {
      return true;
    }

    @Override
    public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
      Partition own = (Partition) partition;
      return new Batches(own.home == null ? own.login : own.login.nearestTo(own.home), own.ticket);
    }

    @Override
    public PartitionReader<InternalRow> createReader(InputPartition partition) {
      throw new UnsupportedOperationException("Sheaf is read by column");
    }
  }

  SheafScan(Client client, Options options, String query, StructType schema) {
    this.query = query;
    this.schema = schema;
    this.result =
        Suppliers.memoize(
            () ->
                client.split(
                    query,
                    Objects.requireNonNullElseGet(
                        options.partitions(), SheafScan::usualPartitions)));
  }

  @Override
  public StructType readSchema() {
    return schema;
  }

  @Override
  public String description() {
    return query;
  }

  @Override
  public Batch toBatch() {
    return this;
  }

  @Override
  public ColumnarSupportMode columnarSupportMode() {
    return ColumnarSupportMode.SUPPORTED;
  }

  @Override
  public Statistics estimateStatistics() {
    long rows = Math.max(1, result.get().estimatedRows());
    return new Estimate(
        OptionalLong.of(LongMath.saturatedMultiply(rows, Long.BYTES + schema.defaultSize())),
        OptionalLong.of(rows));
  }

  @Override
  public InputPartition[] planInputPartitions() {
    Client.Result split = result.get();
    return split.endpoints().stream()
        .map(endpoint -> new Partition(split.login(), endpoint))
        .toArray(InputPartition[]::new);
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return new Readers();
  }

  private static int usualPartitions() {
    return Math.min(
        MOST_PARTITIONS,
        PARTITIONS_PER_CORE * SparkSession.active().sparkContext().defaultParallelism());
  }
}
