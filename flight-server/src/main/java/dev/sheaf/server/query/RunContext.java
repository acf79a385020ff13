package dev.sheaf.server.query;

import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.session.Settings;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/// What one run of a plan works with.
///
/// @param now the instant that the statement was planned with
/// @param workspace the statement's memory, with the kernels of `settings`. The caller closes it
///   once the execution has completed
/// @param upload the rows for a [Plan.Upload], such as a [Feed], if the plan has one
public record RunContext(
    Settings settings,
    Instant now,
    Workspace workspace,
    @Nullable Source upload,
    Observer observer) {
  public RunContext(Settings settings, Instant now, Workspace workspace) {
    this(settings, now, workspace, null, Observer.NONE);
  }

  public RunContext with(Workspace other) {
    return new RunContext(settings, now, other, upload, observer);
  }
}
