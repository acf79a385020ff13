package dev.sheaf.external;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.external.delta.DeltaFormat;
import dev.sheaf.external.file.FileFinder;
import dev.sheaf.external.hive.Metastore;
import dev.sheaf.external.hive.MetastoreCatalog;
import dev.sheaf.external.hudi.HudiFormat;
import dev.sheaf.external.iceberg.IcebergFormat;
import dev.sheaf.external.iceberg.RestCatalog;
import dev.sheaf.external.jdbc.MysqlCatalog;
import dev.sheaf.external.jdbc.MysqlServer;
import dev.sheaf.external.lake.ColumnCache;
import dev.sheaf.external.lake.FolderCatalog;
import dev.sheaf.external.lake.Lake;
import dev.sheaf.external.lake.Share;
import dev.sheaf.external.lake.Snapshots;
import dev.sheaf.external.storage.AnyStorage;
import dev.sheaf.external.storage.DiskStorage;
import dev.sheaf.planner.catalog.CatalogDefinition;
import dev.sheaf.planner.catalog.ExternalCatalog;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.SourceTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Makes the client of each external catalog, and keeps it. No library is loaded before a catalog
/// needs it.
public final class Connectors implements AutoCloseable {
  private static final int MOST_KEPT = 1000;

  private static final String[] METASTORE = {
    "hive.metastore.uris", "iceberg.catalog.hive.metastore.uris"
  };
  private final @Nullable FileFinder disk;
  private final Buckets buckets;
  private final ColumnCache columns;
  private final Supplier<Snapshots> snapshots = Suppliers.memoize(Snapshots::new);
  private final Cache<CatalogDefinition, ExternalCatalog> connected =
      CacheBuilder.newBuilder()
          .maximumSize(MOST_KEPT)
          .<CatalogDefinition, ExternalCatalog>removalListener(
              removal -> requireNonNull(removal.getValue()).close())
          .build();

  /// @param disk null if SQL may touch no file
  public Connectors(@Nullable FileFinder disk, Buckets buckets, MemoryBudget budget) {
    this.disk = disk;
    this.buckets = buckets;
    this.columns = new ColumnCache(budget);
  }

  /// Fails if the properties are wrong. It asks no source.
  public void check(CatalogDefinition catalog) {
    create(catalog).close();
  }

  public ExternalCatalog connect(CatalogDefinition catalog) {
    return connected.asMap().computeIfAbsent(catalog, this::create);
  }

  /// Takes what [SourceTable#shareOf] gave on another node.
  public SourceTable adopt(SourceTable sent) {
    Share share = (Share) sent;
    return share.in(lake(share.catalog(), new CatalogProperties(share.catalog().properties())));
  }

  @Override
  public void close() {
    connected.invalidateAll();
    columns.close();
  }

  private ExternalCatalog create(CatalogDefinition definition) {
    CatalogProperties properties = new CatalogProperties(definition.properties());
    String name = definition.name();
    ExternalCatalog catalog =
        switch (Names.key(properties.required("type"))) {
          case "iceberg" -> iceberg(definition, properties);
          case "deltalake", "delta" ->
              folderOrMetastore(definition, properties, DeltaFormat::new, "warehouse");
          case "hudi" -> folderOrMetastore(definition, properties, HudiFormat::new, "warehouse");
          case "hive", "hms", "unified" ->
              metastore(name, properties, lake(definition, properties));
          case "jdbc" -> {
            // Sheaf has its own driver, and loads no code that a statement names.
            var _ = properties.find("driver_url", "driver_class");
            yield new MysqlCatalog(
                name,
                new MysqlServer(
                    name,
                    properties.required("jdbc_uri", "jdbc_url"),
                    properties.required("user"),
                    properties.text("password"),
                    properties.timeout()));
          }
          default ->
              throw new SheafException(
                  ErrorCode.NOT_SUPPORTED,
                  "Sheaf has no catalogs of type %s; it has iceberg, deltalake, hudi, hive and jdbc"
                      .formatted(definition.type()));
        };
    properties.refuseOthers();
    return catalog;
  }

  private ExternalCatalog iceberg(CatalogDefinition definition, CatalogProperties properties) {
    String name = definition.name();
    String kind = Names.key(properties.text("iceberg.catalog.type"));
    String[] warehouse = {"iceberg.catalog.warehouse", "warehouse"};
    if (kind.equals("hive") || kind.equals("hms")) {
      var _ = properties.find(warehouse);
      return metastore(name, properties, lake(definition, properties));
    }
    if (kind.isEmpty() || kind.equals("hadoop")) {
      return folderOrMetastore(definition, properties, IcebergFormat::new, warehouse);
    }
    if (!kind.equals("rest")) {
      throw new SheafException(
          ErrorCode.NOT_SUPPORTED,
          "Sheaf has no Iceberg catalogs of type %s; it has rest, hive and hadoop".formatted(kind));
    }
    Map<String, String> rest =
        new HashMap<>(
            Map.of(
                "uri",
                CatalogProperties.url(
                    "iceberg.catalog.uri",
                    properties.required("iceberg.catalog.uri", "iceberg.rest.uri", "uri"))));
    properties.find(warehouse).ifPresent(text -> rest.put("warehouse", text));
    for (String key : List.of("token", "credential", "scope", "server-uri")) {
      properties
          .find("iceberg.catalog.oauth2." + key, "iceberg.rest.oauth2." + key)
          .ifPresent(text -> rest.put(key.equals("server-uri") ? "oauth2-server-uri" : key, text));
    }
    var _ = properties.find("iceberg.catalog.security", "iceberg.rest.security.type");
    return new RestCatalog(name, rest, properties.timeout(), lake(definition, properties));
  }

  private ExternalCatalog folderOrMetastore(
      CatalogDefinition definition,
      CatalogProperties properties,
      Function<Lake, FolderCatalog.Format> format,
      String... warehouse) {
    String name = definition.name();
    Lake lake = lake(definition, properties);
    return properties.find(METASTORE).isPresent()
        ? metastore(name, properties, lake)
        : new FolderCatalog(
            name, properties.required(warehouse), lake.storage(), format.apply(lake));
  }

  private static ExternalCatalog metastore(String name, CatalogProperties properties, Lake lake) {
    if (!properties.find("hive.metastore.type").orElse("hive").matches("(?i)hive|hms")) {
      throw new SheafException(ErrorCode.NOT_SUPPORTED, "hive.metastore.type can only be hive");
    }
    return new MetastoreCatalog(
        name, new Metastore(name, properties.required(METASTORE), properties.timeout()), lake);
  }

  private Lake lake(CatalogDefinition definition, CatalogProperties properties) {
    return new Lake(
        definition,
        new AnyStorage(disk == null ? null : new DiskStorage(disk), buckets.client(properties)),
        snapshots.get(),
        columns);
  }
}
