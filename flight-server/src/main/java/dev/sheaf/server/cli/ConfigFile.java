package dev.sheaf.server.cli;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.Names;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.io.input.BOMInputStream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/// Options from a file of Java properties. They become arguments, and so are checked as any others.
final class ConfigFile {
  static final String OPTION = "--config";
  static final String VARIABLE = "SHEAF_CONFIG";

  private static final String URL = "--url";
  private static final Set<String> OF_OWN_NODE = Set.of("--data", "--memory", "--files");

  private final Path path;
  private final Properties values = new Properties();

  private ConfigFile(Path path) {
    this.path = path;
    try (Reader text =
        new InputStreamReader(
            BOMInputStream.builder().setPath(path).get(), StandardCharsets.UTF_8.newDecoder())) {
      values.load(text);
    } catch (IOException | IllegalArgumentException e) {
      throw new SheafException(
          ErrorCode.INVALID_INPUT,
          "The options in %s cannot be read as UTF-8 text: %s".formatted(path, e),
          e);
    }
  }

  /// The arguments, with those of the file that they or the environment name, if there is one.
  ///
  /// @param parsers gives a new one each time
  static String[] addTo(String[] arguments, Supplier<CommandLine> parsers) {
    String fromEnvironment = Strings.emptyToNull(System.getenv(VARIABLE));
    if (fromEnvironment == null
        && Stream.of(arguments).noneMatch(each -> each.startsWith(OPTION))) {
      return arguments;
    }
    CommandLine parser = parsers.get();
    // What is missing may yet come from the file.
    parser
        .getSubcommands()
        .values()
        .forEach(each -> each.getCommandSpec().parser().collectErrors(true));
    parser.getCommandSpec().parser().collectErrors(true);
    ParseResult given = parser.parseArgs(arguments).subcommand();
    Path path =
        given == null
            ? null
            : given.matchedOptionValue(
                OPTION, fromEnvironment == null ? null : Path.of(fromEnvironment));
    if (given == null || path == null) {
      return arguments;
    }
    ConfigFile file = new ConfigFile(path);
    file.checkNames(parser);
    List<String> all = new ArrayList<>(List.of(arguments));
    all.addAll(all.indexOf(given.commandSpec().name()) + 1, file.argumentsBeside(given));
    return all.toArray(String[]::new);
  }

  private void checkNames(CommandLine parser) {
    Set<String> known = new TreeSet<>();
    parser
        .getSubcommands()
        .forEach(
            (name, command) ->
                keysOf(command.getCommandSpec())
                    .forEach(each -> known.addAll(List.of(each, name + "." + each))));
    String key = Iterables.getFirst(Sets.difference(values.stringPropertyNames(), known), null);
    if (key != null) {
      throw new SheafException(
          ErrorCode.INVALID_INPUT,
          "%s sets '%s', which is no option%s".formatted(path, key, Names.suggest(key, known)));
    }
  }

  private List<String> argumentsBeside(ParseResult given) {
    Map<String, String> options = new TreeMap<>();
    keysOf(given.commandSpec())
        .filter(key -> !given.hasMatchedOption("--" + key))
        .forEach(
            key -> {
              String value =
                  values.getProperty(
                      given.commandSpec().name() + "." + key, values.getProperty(key));
              if (value != null) {
                options.put("--" + key, value.strip());
              }
            });
    // One file may serve a server and its clients.
    if (OF_OWN_NODE.stream().anyMatch(given::hasMatchedOption)) {
      options.remove(URL);
    } else if (options.containsKey(URL) || given.hasMatchedOption(URL)) {
      options.keySet().removeAll(OF_OWN_NODE);
    }
    return options.entrySet().stream().map(each -> each.getKey() + "=" + each.getValue()).toList();
  }

  private static Stream<String> keysOf(CommandSpec command) {
    return command.options().stream()
        .filter(option -> !option.usageHelp() && !option.versionHelp())
        .map(OptionSpec::longestName)
        .filter(name -> name.startsWith("--") && !name.equals(OPTION))
        .map(name -> name.substring(2));
  }
}
