package dev.sheaf.server.peer;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import io.grpc.Metadata;
import java.util.List;
import java.util.UUID;

/// What every call says of itself.
///
/// @param cluster the id of the cluster's first node
/// @param address where the calling node takes calls
/// @param callee whom it is meant for, since another node may have taken over an address
public record Caller(UUID cluster, String release, UUID node, String address, UUID callee) {
  /// In the place of an id that the caller does not know yet.
  public static final UUID ANY = new UUID(0, 0);

  static final Metadata.Key<Caller> HEADER =
      Metadata.Key.of(
          "sheaf-caller",
          new Metadata.AsciiMarshaller<>() {
            @Override
            public String toAsciiString(Caller caller) {
              return Joiner.on(' ')
                  .join(caller.cluster, caller.release, caller.node, caller.address, caller.callee);
            }

            @Override
            public Caller parseAsciiString(String text) {
              List<String> parts = Splitter.on(' ').splitToList(text);
              return new Caller(
                  UUID.fromString(parts.get(0)),
                  parts.get(1),
                  UUID.fromString(parts.get(2)),
                  parts.get(3),
                  UUID.fromString(parts.get(4)));
            }
          });

  Caller to(UUID other) {
    return new Caller(cluster, release, node, address, other);
  }
}
