package dev.refloat.api;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name of a ConfigMap's immutable copy, such as {@code settings-refloat-1a2b3c4d5e}. A template
 * alone thus tells which copies it names, and of what. Any change here restarts users' pods.
 */
public final class CopyName {
  /** A ConfigMap's name may have 253 characters, and the suffix takes 19. */
  public static final int LONGEST_SOURCE = 234;

  private static final Pattern COPY = Pattern.compile("(.+)-refloat-[0-9a-f]{10}");

  private CopyName() {}

  /**
   * The workload is part of the digest, so that two which share a ConfigMap never share a copy, and
   * neither can prune the other's.
   */
  public static String of(Workload workload, String source, String contentDigest) {
    return source
        + "-refloat-"
        + Text.digest(workload.kind().shortName(), workload.meta().name(), source, contentDigest);
  }

  public static boolean isCopy(String name) {
    return COPY.matcher(name).matches();
  }

  /** The name itself if it is not that of a copy. */
  public static String sourceOf(String name) {
    Matcher copy = COPY.matcher(name);
    return copy.matches() ? copy.group(1) : name;
  }
}
