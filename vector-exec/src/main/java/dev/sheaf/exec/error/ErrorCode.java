package dev.sheaf.exec.error;

/// The stable name of a kind of failure. Clients may match on these, so none is ever renamed.
public enum ErrorCode {
  /// The text is not SQL that Sheaf can parse.
  SYNTAX_ERROR,
  /// The statement parses, but what it asks for makes no sense.
  INVALID_STATEMENT,
  /// A database, table, column, function, setting or file does not exist.
  NOT_FOUND,
  ALREADY_EXISTS,
  /// No function or cast takes these types.
  TYPE_MISMATCH,
  /// A value cannot be cast, or does not fit its column or any partition.
  INVALID_VALUE,
  NUMERIC_OVERFLOW,
  /// A file or an uploaded stream cannot be read as what it claims to be.
  INVALID_INPUT,
  NOT_SUPPORTED,
  /// Input is past a documented limit.
  LIMIT_EXCEEDED,
  OUT_OF_MEMORY,
  CANCELLED,
  /// The statement ran for longer than `query_timeout`.
  TIMED_OUT,
  /// A concurrent change made the statement impossible. It had no effect and may be run again.
  CONFLICT,
  UNAUTHENTICATED,
  PERMISSION_DENIED,
  /// Stored bytes fail their checksum or are of an unknown format.
  CORRUPT_DATA,
  IO_ERROR,
  /// The node is starting, stopping or cannot be reached.
  UNAVAILABLE,
  /// A bug in Sheaf.
  INTERNAL
}
