package dev.sheaf.external.file;

import dev.sheaf.exec.pipeline.Crew;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;

/// Files, and all that opening them takes.
///
/// @param mayGuess whether types may rest on the first rows alone. A reading may then end in
///   [Misjudged]
/// @param checkpoint runs often while the files are looked through, and stops that by throwing
public record ReadRequest(
    List<InputFile> files,
    ReadOptions options,
    Destination destination,
    boolean mayGuess,
    Workspace workspace,
    Crew crew,
    Runnable checkpoint) {}
