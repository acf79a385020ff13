package dev.sheaf.server.vitals;

/// What a node tells of itself. No measure names a table or a user.
public enum Measure {
  STATEMENTS(Kind.COUNTER, "statements", "Statements that have read or written rows, or tried to"),
  STATEMENTS_FAILED(Kind.COUNTER, "statements_failed", "Those that failed or were cancelled"),
  STATEMENTS_SLOW(Kind.COUNTER, "statements_slow", "Those past big_query_profile_threshold"),
  STATEMENT_TIME(Kind.NANOS, "statement_seconds", "The time that statements have taken"),
  RUNNING(Kind.GAUGE, "statements_running", "Statements under way"),
  QUEUED(Kind.GAUGE, "statements_queued", "Statements that wait for room in a workload group"),
  ROWS_READ(Kind.COUNTER, "scan_rows", "Rows that no index spared a scan"),
  BYTES_READ(Kind.COUNTER, "scan_bytes", "Stored bytes that scans have used"),
  BYTES_FROM_DISK(Kind.COUNTER, "scan_disk_bytes", "Those that were not in the page cache"),
  ROWS_LOADED(Kind.COUNTER, "load_rows", "Rows that writes have taken in, for views too"),
  REWRITES(Kind.COUNTER, "compactions", "Flushes and compactions, counted by tablet"),
  BYTES_REWRITTEN(Kind.COUNTER, "compaction_bytes", "The bytes that they have read"),
  MEMORY_LIMIT(Kind.GAUGE, "memory_limit_bytes", "The budget of statements and caches"),
  MEMORY_COMMITTED(Kind.GAUGE, "memory_committed_bytes", "What statements and unflushed rows hold"),
  MEMORY_CACHED(Kind.GAUGE, "memory_cached_bytes", "What caches hold, and would give back"),
  BUFFERED_BYTES(Kind.GAUGE, "unflushed_bytes", "Rows that are in the log, and in no segment yet"),
  DISK_FREE(Kind.GAUGE, "disk_free_bytes", "The room that is left for the data folder"),
  STORED_BYTES(Kind.GAUGE, "stored_bytes", "One copy of all tables"),
  TABLETS(Kind.GAUGE, "tablets", "The tablets of all tables"),
  MOST_ROWSETS(Kind.GAUGE, "tablet_rowsets_max", "The most rowsets that any tablet has"),
  REPLICAS_OK(Kind.GAUGE, "replicas_ok", "Replicas that are whole, on a node that is up"),
  REPLICAS_CLONING(Kind.GAUGE, "replicas_cloning", "Replicas that lack some files"),
  REPLICAS_DEAD(Kind.GAUGE, "replicas_dead", "Replicas on a node that does not answer"),
  NODES(Kind.GAUGE, "nodes", "The members of the cluster"),
  NODES_UP(Kind.GAUGE, "nodes_up", "Those that answer");

  public enum Kind {
    GAUGE,
    /// It only grows, from the node's start.
    COUNTER,
    /// A counter that is held in nanoseconds.
    NANOS
  }

  private final Kind kind;
  private final String key;
  private final String description;

  Measure(Kind kind, String key, String description) {
    this.kind = kind;
    this.key = key;
    this.description = description;
  }

  public Kind kind() {
    return kind;
  }

  public String key() {
    return key;
  }

  public String description() {
    return description;
  }
}
