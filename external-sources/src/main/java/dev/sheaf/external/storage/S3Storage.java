package dev.sheaf.external.storage;

import com.google.common.base.Strings;
import com.google.common.io.ByteStreams;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.file.OpenFile;
import dev.sheaf.planner.catalog.Partitions.Span;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Exception;

/// Objects in S3, or in a store that speaks its protocol.
public final class S3Storage implements Storage {
  private static final Pattern LOCATION = Pattern.compile("(?s)s3[an]?://([^/]+)/?(.*)");

  /// Reading a gap this small takes less time than another request.
  private static final long BRIDGED_BYTES = 512 << 10;

  /// One connection is slower than the network, so a longer span is read in parts, all at once.
  private static final int REQUEST_BYTES = 8 << 20;

  private static final int MOST_PARTS = 10_000;
  private static final int PARTS_AT_ONCE = 4;

  private final Options options;
  private final RemoteBlocks blocks;
  private final S3Client client;

  /// How to reach a store.
  ///
  /// @param endpoint empty for Amazon's
  /// @param accessKey empty to send no credentials, unless `usesServers`
  /// @param usesServers whether to use the credentials that the server's process has
  public record Options(
      String endpoint,
      String region,
      String accessKey,
      String secretKey,
      String sessionToken,
      boolean usesServers,
      boolean usesPathStyle,
      Duration timeout) {
    @Override
    public String toString() {
      return endpoint;
    }
  }

  private record Key(String bucket, String path) {}

  public S3Storage(Options options, RemoteBlocks blocks) {
    this.options = options;
    this.blocks = blocks;
    S3ClientBuilder builder =
        S3Client.builder()
            .region(Region.of(options.region))
            .forcePathStyle(options.usesPathStyle)
            // Stores other than Amazon's may not know its newer checksums.
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
            .credentialsProvider(credentials(options))
            .httpClientBuilder(
                UrlConnectionHttpClient.builder()
                    .connectionTimeout(options.timeout.dividedBy(3))
                    .socketTimeout(options.timeout.dividedBy(3)))
            .overrideConfiguration(
                config ->
                    config
                        .apiCallTimeout(options.timeout)
                        .defaultProfileFile(ProfileFile.aggregator().build()));
    this.client =
        (options.endpoint.isEmpty()
                ? builder
                : builder.endpointOverride(URI.create(options.endpoint)))
            .build();
  }

  @Override
  public Optional<Blob> find(String location) {
    Key key = keyOf(location);
    try {
      HeadObjectResponse head =
          client.headObject(request -> request.bucket(key.bucket).key(key.path));
      return Optional.of(new Version(location, key, head.contentLength(), head.eTag()));
    } catch (SdkException e) {
      if (e instanceof S3Exception refusal
          && refusal.statusCode() == HttpURLConnection.HTTP_NOT_FOUND) {
        return Optional.empty();
      }
      throw failure(location, e);
    }
  }

  @Override
  public List<Child> list(String folder) {
    Key key = keyOf(Storage.join(folder, ""));
    List<Child> children = new ArrayList<>();
    try {
      for (ListObjectsV2Response page :
          client.listObjectsV2Paginator(
              request -> request.bucket(key.bucket).prefix(key.path).delimiter("/"))) {
        page.commonPrefixes()
            .forEach(
                each ->
                    children.add(
                        new Child(
                            each.prefix().substring(key.path.length(), each.prefix().length() - 1),
                            true,
                            0,
                            Instant.EPOCH,
                            "")));
        page.contents()
            .forEach(
                each ->
                    children.add(
                        new Child(
                            each.key().substring(key.path.length()),
                            false,
                            each.size(),
                            each.lastModified(),
                            each.eTag())));
      }
    } catch (SdkException e) {
      throw failure(folder, e);
    }
    return children.stream()
        .filter(child -> !child.name().isEmpty())
        .sorted(Comparator.comparing(Child::name))
        .toList();
  }

  Blob listed(String folder, Child file) {
    String location = Storage.join(folder, file.name());
    return new Version(location, keyOf(location), file.size(), file.version());
  }

  /// The object appears whole, or not at all.
  public void put(Path file, String location, boolean overwrites) {
    Key key = keyOf(location);
    String ifNoneMatch = overwrites ? null : "*";
    // Not every store heeds the condition.
    if (!overwrites && find(location).isPresent()) {
      throw exists(location);
    }
    try (OpenFile open = InputFile.of(file).open()) {
      long size = open.file().size();
      if (size <= REQUEST_BYTES) {
        client.putObject(
            request -> request.bucket(key.bucket).key(key.path).ifNoneMatch(ifNoneMatch),
            RequestBody.fromBytes(open.read(0, (int) size)));
      } else {
        putInParts(open, key, ifNoneMatch);
      }
    } catch (SdkException e) {
      throw e instanceof S3Exception refusal
              && refusal.statusCode() == HttpURLConnection.HTTP_PRECON_FAILED
          ? exists(location)
          : failure(location, e);
    }
  }

  private void putInParts(OpenFile open, Key key, @Nullable String ifNoneMatch) {
    long size = open.file().size();
    long partBytes = Math.max(REQUEST_BYTES, Math.ceilDiv(size, MOST_PARTS));
    String id =
        client
            .createMultipartUpload(request -> request.bucket(key.bucket).key(key.path))
            .uploadId();
    try {
      List<CompletedPart> parts =
          IntStream.range(0, (int) Math.ceilDiv(size, partBytes))
              .boxed()
              .gather(
                  Gatherers.mapConcurrent(
                      PARTS_AT_ONCE,
                      (Integer at) -> {
                        long length = Math.min(partBytes, size - at * partBytes);
                        RequestBody body =
                            RequestBody.fromContentProvider(
                                () -> ByteStreams.limit(open.streamFrom(at * partBytes), length),
                                length,
                                "application/octet-stream");
                        return CompletedPart.builder()
                            .partNumber(at + 1)
                            .eTag(
                                client
                                    .uploadPart(
                                        request ->
                                            request
                                                .bucket(key.bucket)
                                                .key(key.path)
                                                .uploadId(id)
                                                .partNumber(at + 1),
                                        body)
                                    .eTag())
                            .build();
                      }))
              .toList();
      client.completeMultipartUpload(
          request ->
              request
                  .bucket(key.bucket)
                  .key(key.path)
                  .uploadId(id)
                  .ifNoneMatch(ifNoneMatch)
                  .multipartUpload(upload -> upload.parts(parts)));
    } catch (RuntimeException e) {
      var _ =
          Waits.start(
              () ->
                  client.abortMultipartUpload(
                      request -> request.bucket(key.bucket).key(key.path).uploadId(id)));
      throw e;
    }
  }

  private static SheafException exists(String location) {
    return new SheafException(
        ErrorCode.ALREADY_EXISTS, location + " exists; to replace it, set the option overwrite");
  }

  private static AwsCredentialsProvider credentials(Options options) {
    if (options.accessKey.isEmpty()) {
      return options.usesServers
          ? DefaultCredentialsProvider.builder().build()
          : AnonymousCredentialsProvider.create();
    }
    return StaticCredentialsProvider.create(
        options.sessionToken.isEmpty()
            ? AwsBasicCredentials.create(options.accessKey, options.secretKey)
            : AwsSessionCredentials.create(
                options.accessKey, options.secretKey, options.sessionToken));
  }

  private static Key keyOf(String location) {
    Matcher parts = LOCATION.matcher(location);
    if (!parts.matches()) {
      throw new SheafException(ErrorCode.INVALID_INPUT, location + " names no bucket");
    }
    return new Key(parts.group(1), parts.group(2));
  }

  /// The store's own words may quote a key, so only its code is passed on.
  private static SheafException failure(String location, SdkException cause) {
    if (!(cause instanceof S3Exception refusal)) {
      return new SheafException(
          ErrorCode.IO_ERROR,
          "%s: the store did not answer: %s".formatted(location, cause.getMessage()),
          cause);
    }
    String answer =
        "%s: the store answered %d %s"
            .formatted(
                location,
                refusal.statusCode(),
                Strings.nullToEmpty(refusal.awsErrorDetails().errorCode()))
            .strip();
    return switch (refusal.statusCode()) {
      case HttpURLConnection.HTTP_FORBIDDEN, HttpURLConnection.HTTP_UNAUTHORIZED ->
          new SheafException(
              ErrorCode.PERMISSION_DENIED, answer + "; check the access key and the secret key");
      case HttpURLConnection.HTTP_NOT_FOUND -> new SheafException(ErrorCode.NOT_FOUND, answer);
      case HttpURLConnection.HTTP_PRECON_FAILED ->
          new SheafException(
              ErrorCode.CONFLICT,
              location + ": the file changed while it was being read; try again");
      default -> new SheafException(ErrorCode.IO_ERROR, answer);
    };
  }

  private final class Version implements Blob {
    private final String name;
    private final Key key;
    private final long size;
    private final String tag;

    Version(String name, Key key, long size, String tag) {
      this.name = name;
      this.key = key;
      this.size = size;
      this.tag = tag;
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public long size() {
      return size;
    }

    @Override
    public Object version() {
      return List.of(options, key, size, tag);
    }

    @Override
    public InputFile asFile() {
      return blocks.fileOf(this);
    }

    @Override
    public byte[] read(long position, int length) {
      String range = "bytes=%d-%d".formatted(position, position + length - 1);
      try {
        byte[] bytes =
            length == 0
                ? new byte[0]
                : client
                    .getObjectAsBytes(
                        request ->
                            request.bucket(key.bucket).key(key.path).ifMatch(tag).range(range))
                    .asByteArrayUnsafe();
        if (bytes.length != length) {
          throw new SheafException(
              ErrorCode.IO_ERROR,
              "%s: the store sent %d bytes for %s".formatted(name, bytes.length, range));
        }
        return bytes;
      } catch (SdkException e) {
        throw failure(name, e);
      }
    }

    @Override
    public InputFile fetch(List<Span> spans) {
      List<Span> requests = requestsFor(spans);
      List<CompletableFuture<byte[]>> answers =
          requests.stream()
              .map(span -> Waits.start(() -> read(span.start(), (int) (span.end() - span.start()))))
              .toList();
      NavigableMap<Long, byte[]> fetched = new TreeMap<>();
      for (int at = 0; at < requests.size(); at++) {
        fetched.put(requests.get(at).start(), Waits.resultOf(answers.get(at)));
      }
      return InputFile.ofSpans(name, size, fetched);
    }

    @Override
    public long fetchedBytes(List<Span> spans) {
      return requestsFor(spans).stream().mapToLong(span -> span.end() - span.start()).sum();
    }

    private List<Span> requestsFor(List<Span> spans) {
      List<Span> joined = new ArrayList<>();
      for (Span span : spans.stream().sorted(Comparator.comparingLong(Span::start)).toList()) {
        Span last =
            !joined.isEmpty() && span.start() - joined.getLast().end() <= BRIDGED_BYTES
                ? joined.removeLast()
                : span;
        joined.add(
            new Span(Math.max(0, last.start()), Math.min(size, Math.max(last.end(), span.end()))));
      }
      List<Span> requests = new ArrayList<>();
      for (Span span : joined) {
        for (long start = span.start(); start < span.end(); start += REQUEST_BYTES) {
          requests.add(new Span(start, Math.min(span.end(), start + REQUEST_BYTES)));
        }
      }
      return requests;
    }
  }
}
