package dev.sheaf.external;
import static java.util.Objects.requireNonNull;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.external.jdbc.MysqlServer;
import java.util.Map;
import java.util.function.Supplier;
import dev.sheaf.external.lake.Snapshots;
import java.util.List;
import org.jspecify.annotations.Nullable;
import dev.sheaf.planner.catalog.CatalogDefinition;
import dev.sheaf.external.delta.DeltaFormat;
import com.google.common.cache.Cache;
import dev.sheaf.external.file.FileFinder;
import dev.sheaf.external.storage.S3Storage;
import dev.sheaf.exec.error.ErrorCode;
import java.util.HashMap;
import dev.sheaf.external.iceberg.RestCatalog;
import dev.sheaf.external.jdbc.MysqlCatalog;
import dev.sheaf.external.iceberg.IcebergFormat;
import dev.sheaf.planner.catalog.ExternalCatalog;
import dev.sheaf.external.storage.AnyStorage;
import com.google.common.cache.CacheBuilder;
import dev.sheaf.external.storage.DiskStorage;
import dev.sheaf.external.lake.FolderCatalog;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.external.storage.Storage;
import com.google.common.base.Suppliers;

/// Makes the client of each external catalog, and keeps it. No library is loaded before a catalog
/// needs it.
public final class Connectors implements AutoCloseable {
  private static final int MOST_KEPT = 1000;

  private final @Nullable FileFinder disk;
  private final Supplier<Snapshots> snapshots = Suppliers.memoize(Snapshots::new);
  private final Cache<CatalogDefinition, ExternalCatalog> connected = CacheBuilder.newBuilder().maximumSize(MOST_KEPT)
      .<CatalogDefinition, ExternalCatalog>removalListener(removal -> requireNonNull(removal.getValue()).close()).build();

  /// @param disk null if SQL may touch no file
  public Connectors(@Nullable FileFinder disk) {
    this.disk = disk;
  }

  /// Fails if the properties are wrong. It asks no source.
  public void check(CatalogDefinition catalog) {
    create(catalog).close();
  }

  public ExternalCatalog connect(CatalogDefinition catalog) {
    return connected.asMap().computeIfAbsent(catalog, this::create);
  }

  @Override
  public void close() {
    connected.invalidateAll();
  }

  private ExternalCatalog create(CatalogDefinition definition) {
    CatalogProperties properties = new CatalogProperties(definition.properties());
    String name = definition.name();
    ExternalCatalog catalog = switch (Names.key(properties.required("type"))) {
      case "iceberg" -> iceberg(name, properties);
      case "deltalake", "delta" -> {
        Storage storage = storage(properties);
        yield new FolderCatalog(name, properties.required("warehouse"), storage, new DeltaFormat(storage, snapshots.get()));
      }
      case "jdbc" -> {
        // Sheaf has its own driver, and loads no code that a statement names.
        var _ = properties.find("driver_url", "driver_class");
        yield new MysqlCatalog(name, new MysqlServer(name, properties.required("jdbc_uri", "jdbc_url"), properties.required("user"), properties.text("password"), properties.timeout()));
      }
      default -> throw new SheafException(ErrorCode.NOT_SUPPORTED, "Sheaf has no catalogs of type %s; it has iceberg, deltalake and jdbc".formatted(definition.type()));
    };
    properties.refuseOthers();
    return catalog;
  }

  private ExternalCatalog iceberg(String name, CatalogProperties properties) {
    Storage storage = storage(properties);
    String kind = Names.key(properties.find("iceberg.catalog.type").orElse("hadoop"));
    String[] warehouse = {"iceberg.catalog.warehouse", "warehouse"};
    if (kind.equals("hadoop")) {
      return new FolderCatalog(name, properties.required(warehouse), storage, new IcebergFormat(storage, snapshots.get()));
    }
    if (!kind.equals("rest")) {
      throw new SheafException(ErrorCode.NOT_SUPPORTED, "Sheaf has no Iceberg catalogs of type %s; it has rest and hadoop".formatted(kind));
    }
    Map<String, String> rest = new HashMap<>(Map.of("uri", CatalogProperties.url("iceberg.catalog.uri", properties.required("iceberg.catalog.uri", "iceberg.rest.uri", "uri"))));
    properties.find(warehouse).ifPresent(text -> rest.put("warehouse", text));
    for (String key : List.of("token", "credential", "scope", "server-uri")) {
      properties.find("iceberg.catalog.oauth2." + key, "iceberg.rest.oauth2." + key).ifPresent(text -> rest.put(key.equals("server-uri") ? "oauth2-server-uri" : key, text));
    }
    var _ = properties.find("iceberg.catalog.security", "iceberg.rest.security.type");
    return new RestCatalog(name, rest, properties.timeout(), storage, snapshots.get());
  }

  private Storage storage(CatalogProperties properties) {
    String scheme = properties.flag(true, "aws.s3.enable_ssl") ? "https://" : "http://";
    String endpoint = properties.find("aws.s3.endpoint", "s3.endpoint").map(text -> CatalogProperties.url("aws.s3.endpoint", text.contains("://") ? text : scheme + text)).orElse("");
    String accessKey = properties.text("aws.s3.access_key", "s3.access_key");
    String[] secretKey = {"aws.s3.secret_key", "s3.secret_key"};
    S3Storage.Options options = new S3Storage.Options(endpoint, properties.find("aws.s3.region", "s3.region").orElse("us-east-1"), accessKey,
        accessKey.isEmpty() ? properties.text(secretKey) : properties.required(secretKey), properties.text("aws.s3.session_token", "s3.session_token"),
        properties.flag(false, "aws.s3.use_aws_sdk_default_behavior") || properties.flag(false, "aws.s3.use_instance_profile"),
        properties.flag(!endpoint.isEmpty(), "aws.s3.enable_path_style_access", "use_path_style"), properties.timeout());
    return new AnyStorage(disk == null ? null : new DiskStorage(disk), Suppliers.memoize(() -> new S3Storage(options)));
  }
}
