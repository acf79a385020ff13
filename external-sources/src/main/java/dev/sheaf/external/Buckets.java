package dev.sheaf.external;

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.sheaf.external.storage.RemoteBlocks;
import dev.sheaf.external.storage.S3Storage;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;

/// Makes the clients of S3 stores from statements' properties, and keeps them.
public final class Buckets {
  private static final int MOST_KEPT = 100;
  private final Path staging;
  private final Supplier<RemoteBlocks> blocks = Suppliers.memoize(RemoteBlocks::new);
  private final Cache<S3Storage.Options, S3Storage> clients =
      CacheBuilder.newBuilder().maximumSize(MOST_KEPT).build();

  /// @param staging an empty folder, for files on their way up
  public Buckets(Path staging) {
    this.staging = staging;
  }

  public Path staging() {
    return staging;
  }

  /// Any property that is not about the store is an error.
  public S3Storage connect(Map<String, String> given) {
    CatalogProperties properties = new CatalogProperties(given);
    Supplier<S3Storage> client = client(properties);
    properties.refuseOthers();
    return client.get();
  }

  static boolean isAboutStore(String property) {
    return property.matches("(?s)(aws\\.)?s3\\..*|use_path_style|timeout_seconds");
  }

  /// It reads the properties at once, and loads the library only when it is called.
  Supplier<S3Storage> client(CatalogProperties properties) {
    String scheme = properties.flag(true, "aws.s3.enable_ssl") ? "https://" : "http://";
    String endpoint =
        properties
            .find("aws.s3.endpoint", "s3.endpoint")
            .map(
                text ->
                    CatalogProperties.url(
                        "aws.s3.endpoint", text.contains("://") ? text : scheme + text))
            .orElse("");
    String accessKey = properties.text("aws.s3.access_key", "s3.access_key");
    String[] secretKey = {"aws.s3.secret_key", "s3.secret_key"};
    S3Storage.Options options =
        new S3Storage.Options(
            endpoint,
            properties.find("aws.s3.region", "s3.region").orElse("us-east-1"),
            accessKey,
            accessKey.isEmpty() ? properties.text(secretKey) : properties.required(secretKey),
            properties.text("aws.s3.session_token", "s3.session_token"),
            properties.flag(false, "aws.s3.use_aws_sdk_default_behavior")
                || properties.flag(false, "aws.s3.use_instance_profile"),
            properties.flag(
                !endpoint.isEmpty(), "aws.s3.enable_path_style_access", "use_path_style"),
            properties.timeout());

    return () ->
        clients.asMap().computeIfAbsent(options, _ -> new S3Storage(options, blocks.get()));
  }
}
