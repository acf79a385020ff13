package dev.sheaf.server.statement;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.Rights;
import dev.sheaf.server.information.Activity;
import dev.sheaf.server.peer.Call;
import dev.sheaf.server.peer.Neighbours;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/// The statements of all nodes, for SHOW PROCESSLIST and KILL.
public final class Processes {
  private static final Call<Boolean, Listed> LIST =
      new Call<>("list statements", Boolean.class, Listed.class);
  private static final Call<Kill, Boolean> KILL =
      new Call<>("kill statement", Kill.class, Boolean.class);

  private final RunningStatements running;
  private final UUID node;
  private final Neighbours neighbours;

  private record Listed(List<Activity> activities) {}

  private record Kill(long id, long userId, String user, boolean isAdmin) {}

  public Processes(RunningStatements running, UUID node, Neighbours neighbours) {
    this.running = running;
    this.node = node;
    this.neighbours = neighbours;
    neighbours.answer(LIST, _ -> new Listed(own()));
    neighbours.answer(KILL, this::killOwn);
  }

  public List<Activity> all() {
    return Stream.concat(
            own().stream(),
            neighbours.askAll(LIST, true).stream().flatMap(each -> each.activities.stream()))
        .toList();
  }

  void kill(long id, Rights by) {
    Kill kill = new Kill(id, by.userId(), by.userName(), by.isAdmin());
    if (!killOwn(kill) && !neighbours.askAll(KILL, kill).contains(true)) {
      throw new SheafException(
          ErrorCode.NOT_FOUND,
          "SHOW PROCESSLIST has no statement %d; it may have ended".formatted(id));
    }
  }

  private List<Activity> own() {
    return running.ofSessions().stream().map(run -> run.activity(node)).toList();
  }

  private boolean killOwn(Kill kill) {
    for (Run run : running.ofSessions()) {
      if (run.id() == kill.id && (kill.isAdmin || run.userId() == kill.userId)) {
        run.cancel(
            new SheafException(ErrorCode.CANCELLED, "The statement was killed by " + kill.user));
        return true;
      }
    }
    return false;
  }
}
