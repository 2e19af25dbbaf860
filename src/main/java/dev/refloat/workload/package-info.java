/**
 * Typed views of what was read: the StatefulSet or Deployment, its pods, PVCs, nodes and budgets.
 * They are pure values over JSON trees. No object is bound to a model, so unknown fields survive
 * and no value can break a watch.
 */
@NullMarked
package dev.refloat.workload;

import org.jspecify.annotations.NullMarked;
