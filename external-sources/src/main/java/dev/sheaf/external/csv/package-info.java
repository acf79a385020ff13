/// Reads CSV as people save it: it finds a file's dialect and header, and cuts its records into
/// fields.
@NullMarked
package dev.sheaf.external.csv;

import org.jspecify.annotations.NullMarked;
