/**
 * Reads users' manifests as kubectl does, and writes them back. It touches the files that it is
 * given, and no cluster.
 */
@NullMarked
package dev.refloat.cli.manifest;

import org.jspecify.annotations.NullMarked;
