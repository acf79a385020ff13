package dev.sheaf.server.node;

import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.access.AccessFolder;
import dev.sheaf.server.access.RootPassword;
import dev.sheaf.server.login.Gate;
import dev.sheaf.server.statement.Cancellation;
import dev.sheaf.server.statement.PreparedStatement;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;

/// Sessions that have logged in. Each user's password is `pw-` and their name.
final class Users {
  private final Gate gate;

  Users(Node node, Path folder) {
    this.gate = node.openGate(RootPassword.open(new AccessFolder(folder), null));
  }

  static String create(String... names) {
    return Arrays.stream(names)
        .map(name -> "CREATE USER %s IDENTIFIED BY 'pw-%s';".formatted(name, name))
        .collect(Collectors.joining());
  }

  Sql as(String user) {
    return logIn(user, "pw-" + user, "10.0.0.1");
  }

  Sql logIn(String user, String password, String host) {
    byte[] credentials = (user + ":" + password).getBytes(StandardCharsets.UTF_8);
    return new Sql(gate.logIn(Base64.getEncoder().encodeToString(credentials), host));
  }

  /// The statement's rows, or its error.
  static String outcome(Sql session, String statement) {
    try {
      PreparedStatement prepared = session.session().prepare(statement);
      return "OK "
          + (prepared.returnsRows()
              ? Sql.rows(prepared.bind(List.of()))
              : prepared.update(List.of(), new Cancellation()));
    } catch (SheafException e) {
      return e.code() + " " + e.getMessage();
    }
  }
}
