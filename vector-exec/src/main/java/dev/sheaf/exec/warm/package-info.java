/// Has the JIT compile the SIMD kernels before a query needs them.
@NullMarked
package dev.sheaf.exec.warm;

import org.jspecify.annotations.NullMarked;
