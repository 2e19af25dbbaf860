package dev.refloat.operator.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.refloat.api.Kind;
import dev.refloat.cluster.Cluster;
import dev.refloat.cluster.Yaml;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Request;
import dev.refloat.model.Fields;
import dev.refloat.model.Store;
import dev.refloat.operator.Subject;
import dev.refloat.operator.schedule.RequeueDelay;
import dev.refloat.workload.Pod;
import dev.refloat.workload.render.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The cache over the model's API server, with a watch that this test plays by hand. */
class CacheTest {
  private static final String NAMESPACE = "model";
  private static final Subject DB = new Subject(Kind.STATEFUL_SET, NAMESPACE, "db");
  private static final Subject WEB = new Subject(Kind.DEPLOYMENT, NAMESPACE, "web");

  private final Store store = new Store();
  private final List<Request> sent = new ArrayList<>();
  private final List<Subject> woken = new ArrayList<>();
  private final Cache cache = new Cache((type, namespace) -> true, () -> store.now, woken::add);
  private UnaryOperator<JsonNode> onReply = reply -> reply;

  @Test
  void onlyTheFirstReadGoesToTheServer() {
    put("db-0", "db");
    assertThat(pods(DB, "db")).containsExactly("db-0");

    cache.changed(ApiType.POD, put("db-1", "db"), false);

    assertThat(pods(DB, "db")).containsExactly("db-0", "db-1");
    assertThat(sent).hasSize(1);
  }

  @Test
  void aChangeWakesOnlyThoseWhoHaveReadIt() {
    pods(DB, "db");
    pods(WEB, "web");

    cache.changed(ApiType.POD, put("web-1", "web"), false);
    cache.changed(ApiType.POD, put("other", "other"), false);

    assertThat(woken).containsExactly(WEB);
  }

  @Test
  void aPodThatLosesItsLabelLeavesTheList() {
    ObjectNode pod = put("db-0", "db");
    pods(DB, "db");

    cache.changed(
        ApiType.POD,
        store.put(Yaml.merge(pod, Yaml.parse("metadata: {labels: {app: debug}}"))),
        false);

    assertThat(pods(DB, "db")).isEmpty();
    assertThat(woken).containsExactly(DB);
  }

  @Test
  void anEventFromBeforeTheListBringsNoPodBack() {
    ObjectNode pod = put("db-0", "db");
    store.remove(pod);
    pods(DB, "db");

    cache.changed(ApiType.POD, pod, false);

    assertThat(pods(DB, "db")).isEmpty();
  }

  @Test
  void eventsThatOvertakeTheListAreNotLost() {
    ObjectNode first = put("db-0", "db");
    onReply =
        list -> {
          cache.changed(ApiType.POD, store.delete(Cluster.path(first), false), true);
          cache.changed(ApiType.POD, put("db-1", "db"), false);
          return list;
        };
    pods(DB, "db");

    assertThat(pods(DB, "db")).containsExactly("db-1");
  }

  @Test
  void aListFromAServerWhoseCacheIsBehindTheWatchIsNotUsed() {
    JsonNode behind = store.send(Request.get(ApiType.POD.in(NAMESPACE)));
    cache.changed(ApiType.POD, put("db-0", "db"), false);
    onReply = list -> sent.size() == 1 ? behind : list;

    assertThat(pods(DB, "db")).containsExactly("db-0");
  }

  @Test
  void afterAWatchWasInterruptedItsReadersAreWokenAndReadAnew() {
    pods(DB, "db");
    put("db-0", "db");

    cache.interrupted(ApiType.POD, "", 0);

    assertThat(woken).containsExactly(DB);
    assertThat(pods(DB, "db")).containsExactly("db-0");
  }

  @Test
  void whatAWatchHasMissedIsSeenByTheNextPassAtRest() {
    pods(DB, "db");
    put("db-0", "db");

    store.now = store.now.plus(RequeueDelay.atRest());

    assertThat(pods(DB, "db")).containsExactly("db-0");
  }

  @Test
  void whoeverReadsAnExpiredAnswerAnewWakesItsOtherReaders() {
    pods(DB, "db");
    pods(WEB, "db");
    ObjectNode pod = put("db-0", "db");
    store.now = store.now.plus(RequeueDelay.atRest());

    pods(WEB, "db");
    cache.changed(ApiType.POD, pod, false);

    assertThat(woken).containsExactly(DB);
  }

  @Test
  void aWriteWhoseReplyIsLostIsSeenAllTheSame() {
    pods(DB, "db");
    onReply =
        reply -> {
          throw new ApiException(ApiException.NO_ANSWER, "", "lost");
        };
    assertThatThrownBy(
            () ->
                view(DB)
                    .send(
                        Request.create(
                            ApiType.POD.in(NAMESPACE), Store.object("v1", "Pod", "db-0"))))
        .hasMessage("lost");
    onReply = reply -> reply;

    assertThat(pods(DB, "db")).containsExactly("db-0");
  }

  @Test
  void aLargeObjectIsReadEachTimeAndNotKept() {
    store.put(
        Yaml.merge(
            put("db-0", "db"),
            Yaml.parse("metadata: {annotations: {large: %s}}".formatted("x".repeat(100_000)))));

    assertThat(pods(DB, "db")).containsExactly("db-0");
    sent.clear();

    assertThat(pods(DB, "db")).containsExactly("db-0");
    assertThat(sent).hasSize(1);
    assertThat(pods(WEB, "db")).containsExactly("db-0");
    assertThat(woken).isEmpty();
  }

  @Test
  void whatIsKeptOfAPodStillSaysWhyItWaits() {
    JsonNode pod =
        Yaml.parse(
            "{metadata: {name: db-0, resourceVersion: '3'}, spec: {nodeName: a, containers: [{name:"
                + " app, env: [{name: KEY, value: secret}], lifecycle: {postStart: {exec: {command:"
                + " [warm-up]}}}}]}, status: {containerStatuses: [{name: app, state: {waiting:"
                + " {reason: ContainerCreating}}}]}}");

    JsonNode kept =
        new Query(new Query.Key(ApiType.POD, NAMESPACE, "db-0", ""))
            .entryOf(pod)
            .object()
            .orElseThrow();

    assertThat(Pod.of(kept)).isEqualTo(Pod.of(pod));
    assertThat(Pod.of(kept).trouble()).contains("postStart hook");
    assertThat(kept.toString()).doesNotContain("secret");
  }

  @Test
  void aNodesHeartbeatWakesNobodyAndItsFailureDoes() {
    String node =
        "{metadata: {name: a, resourceVersion: '%d'}, status: {conditions: [{type: Ready, status:"
            + " '%s', lastHeartbeatTime: '%1$d'}]}}";
    onReply = reply -> Yaml.parse(node.formatted(1, "True"));
    view(DB).find(ApiType.NODE, "", "a");

    cache.changed(ApiType.NODE, Yaml.parse(node.formatted(2, "True")), false);
    assertThat(woken).isEmpty();

    cache.changed(ApiType.NODE, Yaml.parse(node.formatted(3, "Unknown")), false);
    assertThat(woken).containsExactly(DB);
  }

  @Test
  void aBudgetWakesOnlyTheSetsThatItMayCover() {
    for (Subject subject : List.of(DB, WEB)) {
      CacheView view = view(subject);
      assertThat(view.few(ApiType.BUDGET, NAMESPACE, "")).isEmpty();
      cache.passEnded(view, Map.of("app", subject.name()), true);
    }

    cache.changed(
        ApiType.BUDGET,
        store.put(
            Yaml.merge(
                Store.object("policy/v1", "PodDisruptionBudget", "b"),
                Yaml.parse("spec: {selector: {matchLabels: {app: db, role: primary}}}"))),
        false);

    assertThat(woken).containsExactly(DB);
  }

  @Test
  void whatNoWorkloadReadsAnyMoreIsDropped() {
    pods(DB, "old");
    pods(DB, "db");
    pods(WEB, "db");
    assertThat(cache.size()).isEqualTo(1);

    cache.forget(DB);
    assertThat(cache.size()).isEqualTo(1);
    cache.forget(WEB);
    assertThat(cache.size()).isZero();
  }

  @Test
  void eventsAreAskedForLessOftenWhileTheySayTheSame() {
    Request events = Request.get(ApiType.EVENT.in(NAMESPACE));
    pods(DB, "db");
    sent.clear();

    for (int second = 0; second < 60; second++) {
      store.now = store.now.plusSeconds(1);
      CacheView view = view(DB);
      assertThat(view.few(ApiType.POD, NAMESPACE, "app=db")).isEmpty();
      view.send(events);
      assertThat(second > 0 || sent.isEmpty())
          .as("a pod that has only just started is not asked about")
          .isTrue();
    }

    assertThat(sent).hasSizeBetween(10, 16);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{matchLabels: {a: x, b.io/c: ''}}",
        "{matchExpressions: [{key: a, operator: In, values: [x, y]}, {key: d, operator:"
            + " DoesNotExist}]}",
        "{matchExpressions: [{key: a, operator: NotIn, values: [y, '']}, {key: b.io/c, operator:"
            + " Exists}]}"
      })
  void aQuerySelectsWhatItsSelectorDoes(String yaml) {
    Selector selector = new Selector(Yaml.parse(yaml));
    List<Map<String, String>> labels =
        List.of(
            Map.of(),
            Map.of("a", "x"),
            Map.of("a", "y", "d", "1"),
            Map.of("a", "x", "b.io/c", ""),
            Map.of("a", "", "b.io/c", "z"));

    assertThat(labels.stream().filter(Selector.matcherOf(selector.toString())))
        .isNotEmpty()
        .isEqualTo(labels.stream().filter(selector::matches).toList());
  }

  /** One whole pass that reads these pods. */
  private List<String> pods(Subject reader, String app) {
    CacheView view = view(reader);
    List<String> names = view.few(ApiType.POD, NAMESPACE, "app=" + app).map(Fields::name).toList();
    cache.passEnded(view, Map.of(), false);
    return names;
  }

  private CacheView view(Subject reader) {
    return cache.view(
        request -> {
          sent.add(request);
          return onReply.apply(store.send(request));
        },
        reader,
        FreshReads.NONE);
  }

  private ObjectNode put(String name, String app) {
    return store.put(
        Yaml.merge(
            Store.object("v1", "Pod", name),
            Yaml.parse("metadata: {labels: {app: %s}}".formatted(app))));
  }
}
