package dev.refloat.api;

import java.lang.annotation.Annotation;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One of Refloat's own fields, as a record component and its annotations declare it. Both {@link
 * SpecReader} and the CRDs' schema follow that declaration.
 *
 * @param type it carries the field's limits, such as {@link Min}
 */
public record SpecField(Field declaration, AnnotatedType type) {
  /** A ManagedDeployment does not have this field. */
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.FIELD)
  public @interface StatefulSetOnly {}

  /** A field that users may expect. The schema of these kinds refuses it, and says why. */
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.FIELD)
  public @interface Refused {
    String because();

    Kind[] on() default {Kind.STATEFUL_SET, Kind.DEPLOYMENT};
  }

  /** Of a record's fields that have this mark, exactly one must be set. */
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.FIELD)
  public @interface Alternative {}

  /**
   * This component is no field, and the reader supplies it. One that is named {@code source} gets
   * the record's object as the user wrote it, with no defaults.
   */
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.FIELD)
  public @interface Supplied {}

  // Reflection is slow, and every pass reads a spec.
  private static final ClassValue<List<SpecField>> BY_RECORD =
      new ClassValue<>() {
        @Override
        protected List<SpecField> computeValue(Class<?> record) {
          return Stream.of(record.getRecordComponents()).map(SpecField::behind).toList();
        }
      };

  /** All components of a record, also those that are supplied. */
  public static List<SpecField> of(Class<?> record) {
    return BY_RECORD.get(record);
  }

  /** Some of fabric8's annotations reach only the Java field, and not the component's accessor. */
  private static SpecField behind(RecordComponent component) {
    try {
      Field field = component.getDeclaringRecord().getDeclaredField(component.getName());
      return new SpecField(field, field.getAnnotatedType());
    } catch (NoSuchFieldException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The class of a type, without its arguments. */
  public static Class<?> classOf(AnnotatedType type) {
    return (Class<?>)
        (type.getType() instanceof ParameterizedType generic
            ? generic.getRawType()
            : type.getType());
  }

  /** The type of what a list, a map or an optional holds. */
  public static AnnotatedType contentOf(AnnotatedType type) {
    AnnotatedType[] arguments =
        ((AnnotatedParameterizedType) type).getAnnotatedActualTypeArguments();
    return arguments[arguments.length - 1];
  }

  public String name() {
    return declaration.getName();
  }

  public <A extends Annotation> Optional<A> annotation(Class<A> annotation) {
    return Optional.ofNullable(declaration.getAnnotation(annotation));
  }

  public boolean has(Class<? extends Annotation> annotation) {
    return annotation(annotation).isPresent();
  }

  /** Why a resource of that kind must not set it, if so. */
  public Optional<String> refusal(Kind kind) {
    return annotation(Refused.class)
        .filter(refused -> List.of(refused.on()).contains(kind))
        .map(Refused::because);
  }

  /** Whether a resource of that kind may set it. */
  public boolean existsOn(Kind kind) {
    return !has(Supplied.class)
        && refusal(kind).isEmpty()
        && (kind == Kind.STATEFUL_SET || !has(StatefulSetOnly.class));
  }
}
