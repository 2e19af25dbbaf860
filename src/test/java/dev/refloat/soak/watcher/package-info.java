/**
 * Judges a soak by every write that reaches etcd. It uses nothing else of this project, so that a
 * mistake in the operator cannot hide in its judge too.
 */
package dev.refloat.soak.watcher;
