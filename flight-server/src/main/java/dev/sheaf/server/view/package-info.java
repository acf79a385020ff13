/// Materialized views as one version of the catalog has them: their bound queries, and which of
/// their slices are fresh.
@NullMarked
package dev.sheaf.server.view;

import org.jspecify.annotations.NullMarked;
