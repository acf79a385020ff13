/// The ways into data that lives elsewhere: the tables of `FILES(…)`, and the connectors of
/// external catalogs.
@NullMarked
package dev.sheaf.external;

import org.jspecify.annotations.NullMarked;
