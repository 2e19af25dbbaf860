/**
 * The fault soak: seeded edits of a fleet while the operator and the cluster fail. It runs the
 * built jar on a local cluster of its own, and needs no test library.
 */
package dev.refloat.soak;
