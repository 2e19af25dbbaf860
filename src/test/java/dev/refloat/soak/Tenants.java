package dev.refloat.soak;

import com.fasterxml.jackson.databind.JsonNode;
import dev.refloat.cluster.Await;
import dev.refloat.cluster.LocalCluster;
import dev.refloat.cluster.StandInProgram;
import dev.refloat.fixture.Spec;
import dev.refloat.json.Json;
import dev.refloat.model.Fields;
import dev.refloat.model.Mirror;
import dev.refloat.soak.Tally.Section;
import dev.refloat.soak.watcher.Check;
import dev.refloat.soak.watcher.Feed;
import dev.refloat.soak.watcher.Watcher;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The workloads that cross the features, each edited by a thread of its own. */
final class Tenants implements AutoCloseable {
  private static final String PREFIX = "tenant-";

  /** The second set of a group. A mirror renames it, so no other name may contain this. */
  private static final String TWIN = "dbtwin";

  private static final int SETS = 7;
  private static final Set<String> MIRRORED =
      Set.of(
          "managedstatefulsets",
          "manageddeployments",
          "statefulsets",
          "deployments",
          "replicasets",
          "controllerrevisions",
          "pods",
          "persistentvolumeclaims",
          "poddisruptionbudgets",
          "configmaps",
          "volumesnapshots");
  private static final Pattern REQUEST =
      Pattern.compile(
          "\\S+ \\S*/namespaces/(" + PREFIX + "[^/]+)/([a-z]+)/([^/? ]+)(/eviction)?.*");

  final List<Tenant> all = new ArrayList<>();

  private final LocalCluster local;
  private final Journal journal;
  private final Tally tally;
  private final Set<Watcher.Violation> violations = ConcurrentHashMap.newKeySet();
  private final Lanes lanes = new Lanes();
  private final Semaphore edits = new Semaphore(0);
  private volatile boolean ending;

  /** The first set has every feature, and the last two are a group. */
  Tenants(LocalCluster local, long seed, Journal journal, Tally tally) {
    this.local = local;
    this.journal = journal;
    this.tally = tally;
    Random dice = new Random(seed);
    for (int index = 0; index < SETS; index++) {
      boolean hasAll = index == 0;
      Spec set = Manifests.statefulSet("db", () -> hasAll || dice.nextInt(3) > 0, index % 2 == 0);
      set = index % 3 == 0 ? Manifests.readingConfig(set) : set;
      add(PREFIX + index, index == SETS - 1 ? set.rollout("group: both") : set, dice);
    }
    add(
        PREFIX + (SETS - 1),
        Manifests.statefulSet(TWIN, dice::nextBoolean, false).rollout("group: both"),
        dice);
    all.get(SETS - 1).mirror.groupWith(all.get(SETS).mirror);
    add(PREFIX + SETS, Manifests.deployment(true), dice);
    add(PREFIX + (SETS + 1), Manifests.deployment(false), dice);
  }

  private void add(String namespace, Spec first, Random dice) {
    Mirror.Log log =
        new Mirror.Log() {
          @Override
          public void judged(String what) {
            tally.add(Section.MODELS_JUDGES, Map.of(what, 1));
          }

          @Override
          public void violated(String words) {
            Watcher.Violation violation =
                new Watcher.Violation(Check.MODELS_JUDGES, namespace + "/" + first.name(), words);
            if (violations.add(violation)) {
              journal.note(violation.workload() + " VIOLATION " + violation);
            }
          }
        };
    all.add(new Tenant(local, namespace, first, dice.nextLong(), tally, log));
  }

  /** Returns once all are Ready. */
  void begin() {
    all.stream()
        .map(tenant -> tenant.namespace)
        .distinct()
        .forEach(
            namespace -> {
              local.cluster().createNamespace(namespace);
              local.node().run(namespace, programIn(namespace));
            });
    local.cluster().apply(Manifests.budget(PREFIX + 0));
    all.forEach(tenant -> lanes.add(tenant, tenant::begin));
    lanes.finish();
    all.forEach(tenant -> lanes.add(tenant, () -> play(tenant)));
  }

  private void play(Tenant tenant) {
    while (!ending) {
      // A workload that is held answers at once, and would else get most of the edits.
      boolean isAhead =
          tenant.edits() > 2 + 1.5 * all.stream().mapToInt(Tenant::edits).average().orElseThrow();
      if (!isAhead && edits.tryAcquire()) {
        tenant.playAnEdit();
      } else {
        Await.sleep(Duration.ofMillis(100));
      }
    }
  }

  /** Returns once some tenant has begun one more edit. */
  void edit() {
    edits.release();
    Patience.until("a tenant to be free", () -> edits.availablePermits() == 0);
  }

  List<Watcher.Violation> finish() {
    ending = true;
    all.forEach(tenant -> lanes.add(tenant, tenant::endWithGoodRelease));
    lanes.finish();
    return violations();
  }

  List<Watcher.Violation> violations() {
    return List.copyOf(violations);
  }

  Optional<Tenant> ownerOf(String namespace, String object) {
    return all.stream()
        .filter(
            tenant ->
                tenant.namespace.equals(namespace)
                    && tenant.name.equals(TWIN) == object.contains(TWIN))
        .findFirst();
  }

  /** Takes each write that etcd has. */
  void stored(Feed.Write write) {
    if (write.plural().equals("minions") && !write.json().isEmpty()) {
      all.forEach(
          tenant ->
              tenant.mirror.nodeChanged(
                  write.revision(), write.name(), ThreeNodes.isReady(Json.parse(write.json()))));
    } else if (MIRRORED.contains(write.plural())) {
      ownerOf(write.namespace(), write.name())
          .ifPresent(
              tenant -> {
                String key = write.plural() + "/" + write.name();
                journal.note(tenant + " " + TenantTrace.of(key, write.json()));
                tenant.mirror.write(write.revision(), key, write.json());
              });
    }
    all.forEach(tenant -> tenant.mirror.reached(write.revision()));
  }

  /** Takes each request of the operator before the server does. */
  void operatorSends(Message request) {
    Matcher target = REQUEST.matcher(request.firstLine());
    if (!target.matches() || request.firstLine().contains("dryRun")) {
      return;
    }
    ownerOf(target.group(1), target.group(3))
        .map(tenant -> tenant.mirror)
        .ifPresent(
            mirror -> {
              if (request.changesSomething()) {
                mirror.operatorWrites(target.group(2) + "/" + target.group(3));
              } else if (target.group(2).startsWith("managed")) {
                mirror.operatorReads();
              }
              if (request.deletesPod() || target.group(4) != null) {
                mirror.willEnd(
                    request.podUid(),
                    request.deletesPod()
                        ? Mirror.Ender.DELETE_BY_OPERATOR
                        : Mirror.Ender.EVICTION_BY_OPERATOR);
              }
            });
  }

  void operatorWasRefused(Message write) {
    Matcher target = REQUEST.matcher(write.firstLine());
    if (target.matches()) {
      ownerOf(target.group(1), target.group(3))
          .ifPresent(
              tenant -> tenant.mirror.operatorWasRefused(target.group(2) + "/" + target.group(3)));
    }
  }

  /** The model's program answers, once its mirror has the pod as the node has it. */
  private StandInProgram programIn(String namespace) {
    return new StandInProgram() {
      @Override
      public boolean answers(JsonNode pod, String path) {
        return mirrorOf(pod).answers(Fields.name(pod), path);
      }

      @Override
      public boolean succeeds(JsonNode pod) {
        return mirrorOf(pod).succeeds(pod);
      }

      private Mirror mirrorOf(JsonNode pod) {
        Mirror mirror = ownerOf(namespace, Fields.name(pod)).orElseThrow().mirror;
        Await.until("the feed", () -> mirror.hasSeen(pod));
        return mirror;
      }
    };
  }

  @Override
  public void close() {
    ending = true;
    lanes.close();
  }
}
