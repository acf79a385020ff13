package dev.sheaf.perf.weblog;

/// What happened in a row. Its columns are drawn from this.
///
/// @param id random bits, like `user` and `visit`
/// @param time in seconds since 1970
/// @param step the number of views before it in its visit
record PageView(
    long id,
    long user,
    long visit,
    long time,
    int step,
    Page page,
    Source source,
    boolean reload) {}
