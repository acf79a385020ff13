package dev.sheaf.external.hive;

import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.external.delta.DeltaFormat;
import dev.sheaf.external.hudi.HudiFormat;
import dev.sheaf.external.iceberg.IcebergFormat;
import dev.sheaf.external.lake.FolderCatalog;
import dev.sheaf.external.lake.Lake;
import dev.sheaf.external.lake.LakeTable;
import dev.sheaf.external.storage.Storage;
import dev.sheaf.planner.catalog.ExternalCatalog;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.SourceTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;

/// The tables of a Hive metastore. Each is read in the format that the metastore gives for it.
public final class MetastoreCatalog implements ExternalCatalog {
  private final String name;
  private final Metastore metastore;
  private final Lake lake;
  private final Supplier<FolderCatalog.Format> delta;

  public MetastoreCatalog(String name, Metastore metastore, Lake lake) {
    this.name = name;
    this.metastore = metastore;
    this.lake = lake;
    this.delta = Suppliers.memoize(() -> new DeltaFormat(lake));
  }

  @Override
  public List<String> databaseNames() {
    return metastore.databases();
  }

  @Override
  public List<String> tableNames(String database) {
    return metastore.tables(database);
  }

  @Override
  public Optional<SourceTable> table(String database, String table, Moment moment) {
    return metastore
        .table(database, table)
        .map(found -> read(String.join(".", name, database, table), found, moment));
  }

  private SourceTable read(String title, Table table, Moment moment) {
    Map<String, String> parameters = table.getParameters();
    StorageDescriptor stored = table.getSd();
    String provider =
        Names.key(
            parameters.getOrDefault(
                "spark.sql.sources.provider", parameters.getOrDefault("table_type", "")));
    if (table.getTableType().endsWith("VIEW")) {
      throw LakeTable.refusal(title, "Hive's views");
    }
    if (Names.same(parameters.getOrDefault("table_type", ""), "iceberg")) {
      return new IcebergFormat(lake)
          .at(title, parameters.getOrDefault("metadata_location", ""), moment);
    }
    String input = Strings.nullToEmpty(stored.getInputFormat());
    if (provider.equals("delta")
        || provider.equals("hudi")
        || input.startsWith("org.apache.hudi.")) {
      FolderCatalog.Format format = provider.equals("delta") ? delta.get() : new HudiFormat(lake);
      // Spark keeps the true place here, where Hive would not understand the table.
      String location =
          stored.getSerdeInfo().getParameters().getOrDefault("path", stored.getLocation());
      return format
          .read(
              title,
              location,
              lake.storage().list(Storage.join(location, format.metadataFolder())),
              moment)
          .orElseThrow(
              () ->
                  new SheafException(
                      ErrorCode.NOT_FOUND,
                      "Table %s has no %s in %s"
                          .formatted(title, format.metadataFolder(), location)));
    }
    if (!(moment instanceof Present)) {
      throw new SheafException(
          ErrorCode.NOT_SUPPORTED, "Hive table %s has no past".formatted(title));
    }
    return new HiveTable(title, table, metastore, lake).read();
  }
}
