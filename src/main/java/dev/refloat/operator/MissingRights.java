package dev.refloat.operator;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.json.Json;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Asks the API server which of the chart's rules the operator lacks. The jar holds the chart's own
 * file of rules, so the two cannot differ. The rights to move data are optional: a move is held
 * without them.
 */
record MissingRights(Api api, Settings settings) {
  private static final JsonNode CHART =
      new KubernetesSerialization()
          .unmarshal(
              requireNonNull(MissingRights.class.getResourceAsStream("/chart/rules.yaml")),
              JsonNode.class);

  /** An empty name stands for all objects of the resource. */
  private record Right(String verb, String group, String resource, String name) {
    /** As {@code kubectl create role} takes it: {@code statefulsets.apps/finalizers}. */
    String target() {
      return group.isEmpty() ? resource : resource.replaceFirst("/|$", "." + group + "$0");
    }
  }

  /** Names every missing right in one line; empty if none is missing. */
  Optional<String> words() {
    Map<List<Right>, List<String>> namespacesByLack = new LinkedHashMap<>();
    needed()
        .forEach(
            (namespace, rights) -> {
              List<Right> lack = missing(namespace, rights);
              if (!lack.isEmpty()) {
                namespacesByLack
                    .computeIfAbsent(lack, any -> new ArrayList<>())
                    .add(namespace.isEmpty() ? "the whole cluster" : "namespace " + namespace);
              }
            });
    if (namespacesByLack.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        namespacesByLack.entrySet().stream()
            .map(lack -> "In " + String.join(", ", lack.getValue()) + ": " + list(lack.getKey()))
            .collect(joining(". ", "rights are missing. ", ". Grant them, or upgrade the chart.")));
  }

  /** For a right that only a value of the chart grants. An empty namespace stands for all. */
  boolean mayList(ApiType type, String namespace) {
    return allowed(
        namespace,
        new Right("list", type.apiVersion().replaceFirst("/?[^/]*$", ""), type.plural(), ""));
  }

  /** By namespace, where an empty one stands for the whole cluster. */
  private Map<String, List<Right>> needed() {
    Map<String, List<Right>> needed = new TreeMap<>();
    needed.put("", rightsOf(Json.items(CHART.path("cluster"))));
    for (String namespace : settings.namespaces().isEmpty() ? List.of("") : settings.namespaces()) {
      needed
          .computeIfAbsent(namespace, any -> new ArrayList<>())
          .addAll(rightsOf(Json.items(CHART.path("namespaced"))));
    }
    if (settings.lease().isPresent()) {
      Settings.Lease lease = settings.lease().get();
      for (String verb : List.of("create", "get", "update", "patch")) {
        // RBAC cannot limit a create by name.
        String name = verb.equals("create") ? "" : lease.name();
        needed
            .computeIfAbsent(lease.namespace(), any -> new ArrayList<>())
            .add(new Right(verb, "coordination.k8s.io", "leases", name));
      }
    }
    return needed;
  }

  private List<Right> missing(String namespace, List<Right> needed) {
    List<Right> listed = namespace.isEmpty() ? List.of() : listedIn(namespace);
    return needed.stream()
        .filter(right -> !listed.contains(right) && !allowed(namespace, right))
        .toList();
  }

  /**
   * One request spares some sixty for each namespace. Its answer may have wildcards or be
   * incomplete, so a right that it does not name is asked for.
   */
  private List<Right> listedIn(String namespace) {
    JsonNode status = review("selfsubjectrulesreviews", Json.object().put("namespace", namespace));
    return rightsOf(
        status
            .path("resourceRules")
            .valueStream()
            .filter(rule -> !rule.has("resourceNames"))
            .toList());
  }

  private boolean allowed(String namespace, Right right) {
    String[] parts = right.resource().split("/", 2);
    ObjectNode spec = Json.object();
    spec.putObject("resourceAttributes")
        .put("namespace", namespace)
        .put("verb", right.verb())
        .put("group", right.group())
        .put("resource", parts[0])
        .put("subresource", parts.length > 1 ? parts[1] : "")
        .put("name", right.name());
    return review("selfsubjectaccessreviews", spec).path("allowed").asBoolean();
  }

  private JsonNode review(String plural, JsonNode spec) {
    return api.send(Request.review(plural, spec)).path("status");
  }

  private static List<Right> rightsOf(List<JsonNode> rules) {
    List<Right> rights = new ArrayList<>();
    for (JsonNode rule : rules) {
      for (JsonNode group : rule.path("apiGroups")) {
        for (JsonNode resource : rule.path("resources")) {
          for (JsonNode verb : rule.path("verbs")) {
            rights.add(new Right(verb.asText(), group.asText(), resource.asText(), ""));
          }
        }
      }
    }
    return rights;
  }

  private static String list(List<Right> rights) {
    return rights.stream()
        .collect(groupingBy(Right::target, LinkedHashMap::new, mapping(Right::verb, joining(", "))))
        .entrySet()
        .stream()
        .map(verbs -> verbs.getValue() + " on " + verbs.getKey())
        .collect(joining("; "));
  }
}
