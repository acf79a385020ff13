package dev.sheaf.exec.pipeline;

/// A source, operator or sink, and the profile that its work is booked to.
final class Stage<T> {
  private final T part;
  private final Profile profile;
  private volatile int lastWantedLeg = Integer.MAX_VALUE;

  Stage(T part, Profile profile) {
    this.part = part;
    this.profile = profile;
  }

  T part() {
    return part;
  }

  Profile profile() {
    return profile;
  }

  /// A thread has had all the rows that it wants, and those of later legs come after them.
  synchronized void wantNothingAfter(int leg) {
    lastWantedLeg = Math.min(lastWantedLeg, leg);
  }

  boolean wants(int leg) {
    return leg <= lastWantedLeg;
  }
}
