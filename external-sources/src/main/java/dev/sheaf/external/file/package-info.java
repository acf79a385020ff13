/// What all file formats share: finding and opening files, the options of a read, and its faults.
@NullMarked
package dev.sheaf.external.file;

import org.jspecify.annotations.NullMarked;
