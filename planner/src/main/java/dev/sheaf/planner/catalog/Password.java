package dev.sheaf.planner.catalog;

/// A password as it was typed, which no message can show by accident.
public record Password(String text) {
  @Override
  public String toString() {
    return "***";
  }
}
