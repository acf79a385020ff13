package dev.sheaf.server.peer;

/// The receiving end of a stream from another node.
public interface Inlet {
  /// Lets so many more messages come.
  void request(int messages);

  /// Its listener then hears of no end.
  void cancel();
}
