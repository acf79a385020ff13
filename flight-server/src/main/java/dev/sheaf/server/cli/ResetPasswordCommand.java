package dev.sheaf.server.cli;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.access.AccessFolder;
import dev.sheaf.server.access.RootPassword;
import dev.sheaf.server.node.Node;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "reset-password",
    description = "Give root a new password: SHEAF_PASSWORD, or else a generated one.")
final class ResetPasswordCommand implements Callable<Integer> {
  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The data folder of any node, running or not (default: ./sheaf-data).")
  private Path data = NodeOptions.DEFAULT_FOLDER;

  @Override
  public Integer call() {
    if (!Node.hasUsed(data)) {
      throw new SheafException(ErrorCode.NOT_FOUND, data + " is not a Sheaf data folder");
    }
    AccessFolder access = new AccessFolder(data);
    RootPassword.reset(access, NodeOptions.password().orElse(null));
    Terminals.OUT.println(
        "The new password is %s. It holds on all nodes once root has logged in to this one."
            .formatted(
                NodeOptions.password().isPresent()
                    ? NodeOptions.PASSWORD_VARIABLE
                    : "in " + RootPassword.generatedFile(access)));
    return CommandLine.ExitCode.OK;
  }
}
