package dev.sheaf.server.node;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.access.AccessFolder;
import dev.sheaf.server.access.ClusterSecret;
import dev.sheaf.server.access.RootPassword;
import dev.sheaf.server.cluster.ClusterOptions;
import dev.sheaf.server.cluster.Introduction;
import dev.sheaf.server.cluster.Membership;
import dev.sheaf.server.cluster.Roster;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/// Settles which cluster a folder belongs to, and changes nothing in it unless that is the one
/// asked for.
final class Enrolment {
  private Enrolment() {}

  static UUID alone(DataFolder folder) throws IOException {
    Roster roster = folder.roster().read().orElse(null);
    if (roster != null && roster.hasOthersThan(folder.claimIdentity())) {
      throw new SheafException(
          ErrorCode.INVALID_INPUT,
          "%s belongs to a cluster; start it with bin/sheaf server and its %s"
              .formatted(folder.root(), ClusterSecret.VARIABLE));
    }
    return folder.claimIdentity();
  }

  static Membership.Home inCluster(DataFolder folder, ClusterOptions options) throws IOException {
    AccessFolder access = new AccessFolder(folder.root());
    Roster roster = folder.roster().read().orElse(null);
    if (!options.seeds().isEmpty()) {
      if (roster == null && !folder.isNew()) {
        throw ofAnother(folder);
      }
      Introduction.Welcome welcome =
          Introduction.ask(
                  options,
                  Node.VERSION,
                  roster == null || !roster.hasOthersThan(folder.claimIdentity()))
              .orElse(null);
      if (welcome != null && roster == null) {
        RootPassword.adopt(access, welcome.logins());
        roster = welcome.roster();
      } else if (welcome != null && roster != null) {
        if (!welcome.roster().cluster().equals(roster.cluster())) {
          throw ofAnother(folder);
        }
        Map<UUID, String> addresses = new HashMap<>(roster.addresses());
        addresses.putAll(welcome.roster().addresses());
        roster = new Roster(roster.cluster(), addresses);
      }
      // Before the identity, so that a start which breaks off cannot be taken for a lone node's.
      folder.roster().write(requireNonNull(roster));
    }
    UUID id = folder.claimIdentity();
    if (roster == null) {
      roster = new Roster(id, Map.of());
      folder.roster().write(roster);
    }
    var _ = RootPassword.open(access, options.password());
    return new Membership.Home(
        id,
        Node.VERSION,
        roster,
        folder.roster()::write,
        access,
        folder.log(),
        folder.root().toFile()::getUsableSpace);
  }

  private static SheafException ofAnother(DataFolder folder) {
    return new SheafException(
        ErrorCode.CONFLICT,
        "Cannot join: %s holds the data of another cluster, and was left as it is. Join with an empty folder"
            .formatted(folder.root()));
  }
}
