package dev.sheaf.exec.aggregate;

/// How a grouping's keys are held. It starts narrow, and widens as the keys demand.
sealed interface KeyFormat permits Packing, WideKeys {
  /// The 64-bit words that a group's keys take.
  int words();
}
