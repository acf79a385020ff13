/// Loads of files that clients send, which may be prepared now and committed after a restart.
@NullMarked
package dev.sheaf.server.ingest;

import org.jspecify.annotations.NullMarked;
