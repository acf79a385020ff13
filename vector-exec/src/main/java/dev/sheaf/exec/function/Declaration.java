package dev.sheaf.exec.function;

import java.util.List;

/// One way to call a function, as SHOW FUNCTIONS and the manual list it.
///
/// @param names the name, then the aliases
/// @param usage such as `left(text VARCHAR, count BIGINT)`
/// @param result the type of the result, or nothing if it follows from the arguments
public record Declaration(
    String topic, List<String> names, String usage, String result, String description) {}
