/**
 * Finds the cluster, the route to it and the identity as kubectl does, or refuses by name.
 *
 * <p>fabric8 parses and merges the files. The classes here correct what it then does differently
 * from kubectl, and each names the test that shows the difference.
 */
@NullMarked
package dev.refloat.kube.config;

import org.jspecify.annotations.NullMarked;
