package dev.sheaf.spark;

import java.util.Map;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** The format {@code sheaf}. A write to a table that is missing creates it. */
public final class SheafSource implements TableProvider, DataSourceRegister {
  private @Nullable Client client;

  @Override
  public String shortName() {
    return "sheaf";
  }

  @Override
  public boolean supportsExternalMetadata() {
    return true;
  }

  @Override
  public StructType inferSchema(CaseInsensitiveStringMap options) {
    return Types.toSpark(SheafTable.fieldsOf(client(options), nameIn(options)));
  }

  /** The schema is the table's for a read, and the rows' own for a write. */
  @Override
  public Table getTable(
      StructType schema, Transform[] partitioning, Map<String, String> properties) {
    CaseInsensitiveStringMap options = new CaseInsensitiveStringMap(properties);
    TableName name = nameIn(options);
    String definition = Definitions.create(name, schema.asNullable(), partitioning, options);
    return new SheafTable(client(options), name, schema, definition);
  }

  private synchronized Client client(CaseInsensitiveStringMap given) {
    Options options = Options.of(given);
    if (client == null || !client.options().equals(options)) {
      client = new Client(options);
    }
    return client;
  }

  private static TableName nameIn(CaseInsensitiveStringMap options) {
    String table = options.getOrDefault("table", options.get("path"));
    if (table == null) {
      throw new IllegalArgumentException("Set the option table to TABLE or DATABASE.TABLE");
    }
    return TableName.parse(table);
  }
}
