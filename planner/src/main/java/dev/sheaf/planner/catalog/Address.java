package dev.sheaf.planner.catalog;

import java.util.List;
import java.util.Map;
import java.util.Set;

/// A folder on the disk or in S3, with the properties that reach it. They may hold keys.
public record Address(String path, Map<String, String> properties) {
  private static final Set<String> SERVERS_CREDENTIALS =
      Set.of("aws.s3.use_aws_sdk_default_behavior", "aws.s3.use_instance_profile");

  /// What it takes to use such properties. Only an administrator may lend the server's own
  /// credentials.
  public static List<Privilege> privilegesFor(Map<String, String> properties) {
    return SERVERS_CREDENTIALS.stream()
            .allMatch(name -> properties.getOrDefault(name, "false").equalsIgnoreCase("false"))
        ? List.of(Privilege.FILE)
        : List.of(Privilege.FILE, Privilege.ADMIN);
  }

  @Override
  public String toString() {
    return path;
  }
}
