package dev.sheaf.server.cli;

import dev.sheaf.external.export.WriteOptions;
import dev.sheaf.external.file.ReadOptions;
import java.util.HashMap;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/// Gives a command an option, such as `--date-order`, for each of those that files take.
abstract class FileOptions implements CommandLine.IModelTransformer {
  private static final String LABEL = "VALUE";

  private final Map<String, String> described;

  FileOptions(Map<String, String> described) {
    this.described = described;
  }

  static final class OfReading extends FileOptions {
    OfReading() {
      super(ReadOptions.NAMES);
    }
  }

  static final class OfWriting extends FileOptions {
    OfWriting() {
      super(WriteOptions.NAMES);
    }
  }

  /// The values that were given, by the names that SQL has for them.
  static Map<String, String> given(CommandSpec command) {
    Map<String, String> given = new HashMap<>();
    for (OptionSpec option : command.options()) {
      Object value = option.getValue();
      if (option.userObject() instanceof String name && value != null) {
        given.put(name, value.toString());
      }
    }
    return given;
  }

  @Override
  public CommandSpec transform(CommandSpec command) {
    described.forEach(
        (name, description) -> {
          // A flag is true if it is named alone, and false as `--header=false`.
          boolean isFlag = description.startsWith("Whether") || name.equals("strip_outer_array");
          command.addOption(
              OptionSpec.builder("--" + name.replace('_', '-'))
                  .userObject(name)
                  .description(description)
                  .paramLabel(LABEL)
                  .type(isFlag ? Boolean.class : String.class)
                  .build());
        });
    return command;
  }
}
