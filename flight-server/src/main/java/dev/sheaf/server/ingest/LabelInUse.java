package dev.sheaf.server.ingest;

import dev.sheaf.server.history.LoadRecord;

/// Another load has the label, and has committed or still may.
public final class LabelInUse extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final LoadRecord.State state;

  /// The peers' connectors look for these words.
  ///
  /// @param id 0 if it is not known
  LabelInUse(String label, LoadRecord.State state, long id) {
    super(
        "Label [%s] has already been used%s"
            .formatted(label, id == 0 ? "" : ", relate to txn [" + id + "]"));
    this.state = state;
  }

  public LoadRecord.State state() {
    return state;
  }
}
