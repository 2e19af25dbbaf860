package dev.refloat.model;

import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropertyAttributes;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/** With -Dmodel.stories=N and -Dmodel.seed=N, a property plays other stories, and more. */
public final class LongRun implements AroundPropertyHook {
  static boolean isAskedFor() {
    return Integer.getInteger("model.stories") != null;
  }

  @Override
  public PropertyExecutionResult aroundProperty(
      PropertyLifecycleContext context, PropertyExecutor property) throws Throwable {
    if (!isAskedFor()) {
      return property.execute();
    }
    PropertyAttributes attributes = context.attributes();
    attributes.setTries(Integer.getInteger("model.stories"));
    attributes.setSeed(System.getProperty("model.seed", "1"));
    long before = World.EDITS.get().sum();
    PropertyExecutionResult result = property.execute();
    System.out.printf(
        "%s: %d edits, %s%n", context.label(), World.EDITS.get().sum() - before, result.status());
    return result;
  }
}
