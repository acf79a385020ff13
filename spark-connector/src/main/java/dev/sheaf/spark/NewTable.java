package dev.sheaf.spark;

import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A table that CREATE or REPLACE is filling, and that nobody sees until that has succeeded. */
final class NewTable implements StagedTable, SupportsWrite {
  private final TableName name;
  private final StructType schema;
  private final Supplier<Stage> beginning;
  private @Nullable Stage stage;
  private List<String> parts = List.of();

  NewTable(TableName name, StructType schema, Supplier<Stage> beginning) {
    this.name = name;
    this.schema = schema;
    this.beginning = beginning;
  }

  @Override
  public String name() {
    return name.toString();
  }

  @Override
  @SuppressWarnings("deprecation") // Spark 4.0 requires it.
  public StructType schema() {
    return schema;
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_WRITE, TableCapability.TRUNCATE);
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    return new SheafWrite.Builder(
        info.schema(), overwrites -> stage(), (begun, written) -> parts = written);
  }

  @Override
  public void commitStagedChanges() {
    stage().commit(parts);
  }

  @Override
  public void abortStagedChanges() {
    if (stage != null) {
      stage.abort();
    }
  }

  private Stage stage() {
    if (stage == null) {
      stage = beginning.get();
    }
    return stage;
  }
}
