/**
 * Reads users' manifests as kubectl does, and writes them back. Touches the files that it is given,
 * and no cluster.
 */
@NullMarked
package dev.refloat.manifest;

import org.jspecify.annotations.NullMarked;
