package dev.refloat.model;

import java.util.HashMap;
import java.util.Map;

/**
 * Tells which of the operator's writes were overtaken. On the model nothing happens between the
 * operator's last fresh read and its write. On a real cluster a user or a node may come between
 * them, which no operator can see. Time is counted in etcd's revisions.
 */
final class Races {
  private final Map<String, Long> readBeforeRequest = new HashMap<>();
  private final Map<String, Long> readBeforeWrite = new HashMap<>();
  private long lastRead;
  private long lastDisturbance;

  /** The operator reads the resource afresh, as it does before what cannot be undone. */
  synchronized void operatorReads(long revision) {
    lastRead = revision;
  }

  synchronized void operatorWrites(String path) {
    readBeforeRequest.putIfAbsent(path, lastRead);
  }

  synchronized void operatorWasRefused(String path) {
    readBeforeRequest.remove(path);
  }

  synchronized void disturb(long revision) {
    lastDisturbance = revision;
  }

  /** Call it for each write of an object. An eviction is two writes. */
  synchronized boolean overtook(String path) {
    Long read = readBeforeRequest.remove(path);
    if (read != null) {
      readBeforeWrite.put(path, read);
    }
    return readBeforeWrite.getOrDefault(path, Long.MAX_VALUE) < lastDisturbance;
  }

  synchronized void forget(String path) {
    readBeforeWrite.remove(path);
  }
}
