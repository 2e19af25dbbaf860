package dev.refloat.cli;

import dev.refloat.api.Kind;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;

/** A workload named as TYPE/NAME. The type may be ours or the native one: they share the name. */
record Target(Kind kind, String name) {
  private static final Pattern NAME = Pattern.compile("[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?");

  static Target parse(String text) {
    int slash = text.indexOf('/');
    if (slash < 0) {
      throw new CommandLine.TypeConversionException(
          "\"" + text + "\" is not TYPE/NAME, such as msts/db or deploy/web");
    }
    String type = text.substring(0, slash);
    String name = text.substring(slash + 1);
    if (!NAME.matcher(name).matches()) {
      throw new CommandLine.TypeConversionException(
          "\"" + name + "\" cannot be the name of a workload");
    }
    return Stream.of(Kind.values())
        .filter(kind -> type.toLowerCase(Locale.ROOT).matches(spellings(kind)))
        .findFirst()
        .map(kind -> new Target(kind, name))
        .orElseThrow(
            () ->
                new CommandLine.TypeConversionException(
                    "the type \"" + type + "\" is none of msts, mdeploy, sts and deploy"));
  }

  private static String spellings(Kind kind) {
    String names =
        "("
            + kind.shortName().substring(1)
            + "|"
            + kind.nativeKind().toLowerCase(Locale.ROOT)
            + "s?)";
    return "("
        + kind.shortName()
        + "|"
        + kind.plural()
        + "?)((\\.v1alpha1)?\\.refloat\\.dev)?|"
        + names
        + "((\\.v1)?\\.apps)?";
  }

  @Override
  public String toString() {
    return kind.shortName() + "/" + name;
  }
}
