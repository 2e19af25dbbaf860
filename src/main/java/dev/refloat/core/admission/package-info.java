/**
 * Asks the server by dry run before a write, judges quotas and sizes, and holds what would be
 * refused.
 */
@NullMarked
package dev.refloat.core.admission;

import org.jspecify.annotations.NullMarked;
