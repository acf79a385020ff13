package dev.sheaf.server.cluster;

import dev.sheaf.server.access.ClusterSecret;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// How a node takes part in a cluster.
///
/// @param listen where it takes other nodes' calls
/// @param address what they call that, as `HOST:PORT`
/// @param url where clients reach it
/// @param zone empty for none
/// @param seeds the `address`es of nodes to join
/// @param password that of `root`, should this node found the cluster
/// @param replaceAfter how long a node may be silent before its replicas are made again elsewhere
/// @param copyBytesPerSecond the most that this node fetches for repair and balancing
public record ClusterOptions(
    ClusterSecret secret,
    InetSocketAddress listen,
    String address,
    String url,
    String zone,
    List<String> seeds,
    @Nullable String password,
    Duration replaceAfter,
    long copyBytesPerSecond) {
  public static final Duration USUAL_REPLACE_AFTER = Duration.ofSeconds(30);
  public static final long USUAL_COPY_RATE = 100 << 20;
}
