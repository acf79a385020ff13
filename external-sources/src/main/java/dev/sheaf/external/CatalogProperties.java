package dev.sheaf.external;

import com.google.common.collect.Sets;
import com.google.common.primitives.Ints;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.PartitionRules;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/// Reads the properties of a catalog or a store, and notes which it has asked for, so that any
/// other is an error.
final class CatalogProperties {
  private static final int USUAL_TIMEOUT_SECONDS = 60;

  private final Map<String, String> given;
  private final Set<String> known = new TreeSet<>();

  CatalogProperties(Map<String, String> given) {
    this.given = given;
  }

  /// @param names StarRocks's, and then any others
  Optional<String> find(String... names) {
    known.addAll(List.of(names));
    return Stream.of(names).flatMap(name -> Stream.ofNullable(given.get(name))).findFirst();
  }

  String text(String... names) {
    return find(names).orElse("");
  }

  String required(String... names) {
    return find(names)
        .filter(text -> !text.isEmpty())
        .orElseThrow(
            () ->
                new SheafException(
                    ErrorCode.INVALID_STATEMENT, "The property %s is needed".formatted(names[0])));
  }

  boolean flag(boolean ifAbsent, String... names) {
    return find(names)
        .map(
            text ->
                PartitionRules.parseFlag(text)
                    .orElseThrow(() -> invalid(names[0], "true or false")))
        .orElse(ifAbsent);
  }

  Duration timeout() {
    return Duration.ofSeconds(
        find("timeout_seconds")
            .map(
                text ->
                    Optional.ofNullable(Ints.tryParse(text))
                        .filter(seconds -> seconds > 0 && seconds <= 86_400)
                        .orElseThrow(() -> invalid("timeout_seconds", "a number from 1 to 86400")))
            .orElse(USUAL_TIMEOUT_SECONDS));
  }

  /// With no password in it, which would show wherever the address does.
  static String url(String name, String text) {
    try {
      URI url = new URI(text);
      if (url.getHost() != null && url.getUserInfo() == null && text.matches("https?://.*")) {
        return text;
      }
    } catch (URISyntaxException _) {
      // Its message would quote the text.
    }
    throw invalid(name, "an address such as https://host:port, with no user in it");
  }

  void refuseOthers() {
    for (String name : Sets.difference(given.keySet(), known)) {
      throw new SheafException(
          ErrorCode.NOT_FOUND, "There is no property " + name + Names.suggest(name, known));
    }
  }

  private static SheafException invalid(String name, String wanted) {
    return new SheafException(ErrorCode.INVALID_VALUE, name + " takes " + wanted);
  }
}
