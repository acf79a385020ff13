package dev.sheaf.server.access;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import java.nio.charset.StandardCharsets;

/// What the nodes of a cluster share, from which all its keys follow.
public final class ClusterSecret {
  public static final String VARIABLE = "SHEAF_CLUSTER_SECRET";

  private final HashFunction keys;

  /// This is slow on purpose: a certificate shows a public key, against which guesses can be tried.
  public ClusterSecret(String secret) {
    this.keys =
        Hashing.hmacSha512(
            PasswordHash.stretch(secret, "Sheaf cluster secret".getBytes(StandardCharsets.UTF_8)));
  }

  /// Whose certificates nodes show each other.
  public Authority ofNodes() {
    return authority("Sheaf nodes");
  }

  /// Whose certificates nodes show their clients.
  public Authority ofServers() {
    return authority("Sheaf cluster");
  }

  private Authority authority(String name) {
    return new Authority(name, keys.hashString(name, StandardCharsets.UTF_8).asBytes());
  }
}
