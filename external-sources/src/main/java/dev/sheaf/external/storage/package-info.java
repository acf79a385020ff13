/// Local disks and S3 behind one interface, with ranged reads.
@NullMarked
package dev.sheaf.external.storage;

import org.jspecify.annotations.NullMarked;
