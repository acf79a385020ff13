package dev.sheaf.spark;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.spark.sql.connector.catalog.SupportsDeleteV2;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** A table or view. */
final class SheafTable implements SupportsRead, SupportsWrite, SupportsDeleteV2 {
  private final Client client;
  private final TableName name;
  private final StructType schema;
  private final @Nullable String ifMissing;

  /**
   * @param ifMissing the statement by which a write may create it
   */
  SheafTable(Client client, TableName name, StructType schema, @Nullable String ifMissing) {
    this.client = client;
    this.name = name;
    this.schema = schema;
    this.ifMissing = ifMissing;
  }

  static List<Field> fieldsOf(Client client, TableName name) {
    return client.schemaOf("SELECT * FROM " + name.toSql()).getFields();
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
    return Set.of(
        TableCapability.BATCH_READ, TableCapability.BATCH_WRITE, TableCapability.TRUNCATE);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    List<Field> fields = fieldsOf(client, name);
    List<StructField> present = List.of(Types.toSpark(fields).fields());
    for (StructField field : schema.asNullable().fields()) {
      if (present.stream()
          .noneMatch(
              column ->
                  column.name().equals(field.name())
                      && column.dataType().equals(field.dataType()))) {
        throw new IllegalStateException(
            "Table "
                + name
                + " has no column "
                + field.toDDL()
                + "; load it again, with no schema of your own");
      }
    }
    return new QueryBuilder(client, client.options().with(options), name.toSql(), fields);
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    Options options = client.options().with(info.options());
    return new SheafWrite.Builder(
        info.schema(), overwrites -> begin(options, overwrites), Stage::commit);
  }

  @Override
  public boolean canDeleteWhere(Predicate[] predicates) {
    return conditions(predicates).isPresent();
  }

  @Override
  public void deleteWhere(Predicate[] predicates) {
    List<String> conditions = conditions(predicates).orElseThrow();
    client.update(
        "DELETE FROM "
            + name.toSql()
            + (conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions)));
  }

  private Optional<List<String>> conditions(Predicate[] predicates) {
    return new Translator(fieldsOf(client, name)).all(predicates);
  }

  private Stage begin(Options options, boolean overwrites) {
    if (ifMissing != null && client.describe(name.toSql()).isEmpty()) {
      if (!options.label().isEmpty()) {
        throw new IllegalArgumentException("A write with a label needs its table to exist");
      }
      return Stage.ofNewTable(client, ifMissing, false);
    }
    return Stage.of(client, name, overwrites, options);
  }
}
