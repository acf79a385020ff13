package dev.sheaf.exec.join;

/// A column of each input of a join that must be equal. The two have one physical form, and the
/// same scale if they are decimals; their types may otherwise differ, as INT and BIGINT do.
///
/// @param right a position among the right input's own columns
/// @param nullSafe whether NULL equals NULL
public record JoinKey(int left, int right, boolean nullSafe) {}
