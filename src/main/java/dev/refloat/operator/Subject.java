package dev.refloat.operator;

import dev.refloat.api.Kind;
import io.fabric8.kubernetes.api.model.HasMetadata;

/** The name under which a resource, its child and a record belong together. */
public record Subject(Kind kind, String namespace, String name) {
  static Subject of(Kind kind, HasMetadata object) {
    return new Subject(kind, object.getMetadata().getNamespace(), object.getMetadata().getName());
  }
}
