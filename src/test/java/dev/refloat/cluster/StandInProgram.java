package dev.refloat.cluster;

import com.fasterxml.jackson.databind.JsonNode;

/** What runs in the pods of one namespace, where an image's name is not enough to say that. */
public interface StandInProgram {
  /** Whether the pod answers a request for that path with 200. */
  boolean answers(JsonNode pod, String path);

  /** Whether a pod that runs once exits with 0. It is asked once for each. */
  boolean succeeds(JsonNode pod);
}
