package dev.refloat.operator.watch;

import dev.refloat.kube.ApiType;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Names what must be read from the server, and not from the cache.
 *
 * @param kinds the kinds of which every object is read from the server
 * @param names for other kinds, the objects that are read from the server. A list takes its other
 *     objects from the cache.
 */
public record FreshReads(boolean all, Set<ApiType> kinds, Map<ApiType, Set<String>> names) {
  public static final FreshReads NONE = new FreshReads(false, Set.of(), Map.of());
  public static final FreshReads ALL = new FreshReads(true, Set.of(), Map.of());

  /**
   * Each name costs one request. With more names than this, the whole kind is read afresh instead.
   */
  private static final int MOST_BY_NAME = 12;

  public FreshReads and(ApiType kind) {
    Set<ApiType> more = new HashSet<>(kinds);
    more.add(kind);
    return new FreshReads(all, more, names);
  }

  public FreshReads and(ApiType kind, Collection<String> objects) {
    Set<String> both = new HashSet<>(namesOf(kind));
    both.addAll(objects);
    Map<ApiType, Set<String>> more = new HashMap<>(names);
    more.put(kind, both);
    return both.size() > MOST_BY_NAME
        ? and(kind)
        : both.isEmpty() ? this : new FreshReads(all, kinds, more);
  }

  public FreshReads and(FreshReads other) {
    FreshReads both = other.all ? ALL : this;
    for (ApiType kind : other.kinds) {
      both = both.and(kind);
    }
    for (Map.Entry<ApiType, Set<String>> ofKind : other.names.entrySet()) {
      both = both.and(ofKind.getKey(), ofKind.getValue());
    }
    return both;
  }

  public boolean has(ApiType kind) {
    return all || kinds.contains(kind);
  }

  public boolean has(ApiType kind, String name) {
    return has(kind) || namesOf(kind).contains(name);
  }

  /** Whether it reads at least as much of that kind afresh as the other. */
  boolean covers(FreshReads other, ApiType kind) {
    return has(kind) || (!other.has(kind) && namesOf(kind).containsAll(other.namesOf(kind)));
  }

  Set<String> namesOf(ApiType kind) {
    return names.getOrDefault(kind, Set.of());
  }
}
