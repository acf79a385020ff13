package dev.sheaf.spark;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.SupportsTruncate;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Each task sends its rows as a part of one stage, and the parts that Spark accepts are committed.
 */
final class SheafWrite implements Write, BatchWrite {
  private final Builder target;
  private @Nullable Stage stage;

  /**
   * @param beginning is told whether the write overwrites
   */
  record Builder(
      StructType schema,
      Function<Boolean, Stage> beginning,
      BiConsumer<Stage, List<String>> ending,
      boolean overwrites)
      implements SupportsTruncate {
    Builder(
        StructType schema,
        Function<Boolean, Stage> beginning,
        BiConsumer<Stage, List<String>> ending) {
      this(schema, beginning, ending, false);
    }

    @Override
    public WriteBuilder truncate() {
      return new Builder(schema, beginning, ending, true);
    }

    @Override
    public Write build() {
      return new SheafWrite(this);
    }
  }

  private SheafWrite(Builder target) {
    this.target = target;
  }

  @Override
  public BatchWrite toBatch() {
    return this;
  }

  @Override
  public DataWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
    stage = target.beginning.apply(target.overwrites);
    return stage.writers(target.schema);
  }

  /** Each attempt has a part of its own, so two of one task do not clash. */
  @Override
  public boolean useCommitCoordinator() {
    return false;
  }

  @Override
  public void commit(WriterCommitMessage[] messages) {
    target.ending.accept(
        requireNonNull(stage),
        Stream.of(messages)
            .flatMap(message -> ((PartWriter.Written) message).parts().stream())
            .toList());
  }

  @Override
  public void abort(WriterCommitMessage[] messages) {
    if (stage != null) {
      stage.abort();
    }
  }
}
