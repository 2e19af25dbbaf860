package dev.refloat.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.refloat.api.Kind;
import dev.refloat.api.Meta;
import dev.refloat.api.Reason;
import dev.refloat.api.State;
import dev.refloat.api.WorkloadStatus;
import dev.refloat.core.Act;
import dev.refloat.core.Action;
import dev.refloat.core.Writes;
import dev.refloat.fixture.Conditions;
import dev.refloat.fixture.Spec;
import dev.refloat.json.Json;
import dev.refloat.kube.Api;
import dev.refloat.kube.ApiException;
import dev.refloat.kube.ApiType;
import dev.refloat.kube.Backpressure;
import dev.refloat.kube.Clients;
import dev.refloat.kube.HttpApi;
import dev.refloat.kube.Request;
import dev.refloat.operator.report.Metrics;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A pass against scripted replies. */
class ServerTroubleTest {
  private static final String RESOURCE = ApiType.resource(Kind.DEPLOYMENT).at("test", "web");
  private static final String CHILD = ApiType.child(Kind.DEPLOYMENT).at("test", "web");

  private final KubernetesMockServer server = new KubernetesMockServer(false);
  private final List<Request> sent = new ArrayList<>();
  private final Metrics metrics = new Metrics();
  private KubernetesClient client;
  private Pass pass;
  private Instant now = Instant.EPOCH;

  @BeforeEach
  void start() {
    server.init(InetAddress.getLoopbackAddress(), 0);
    server
        .expect()
        .get()
        .withPath(RESOURCE)
        .andReturn(
            200,
            Json.write(
                Spec.deployment("web")
                    .metadata("{namespace: test, uid: u, generation: 4}")
                    .object()))
        .always();
    client = connect(Duration.ofMinutes(1));
    Api api = new HttpApi(client);
    pass =
        new Pass(
            request -> {
              sent.add(request);
              return api.send(request);
            },
            () -> now,
            metrics);
  }

  @AfterEach
  void stop() {
    client.close();
    server.destroy();
  }

  @ParameterizedTest
  @CsvSource({"429, Retrying", "500, Retrying", "503, Retrying", "403, Forbidden"})
  void anErrorIsReportedAndLeftToTheNextPass(int code, String reason) {
    server
        .expect()
        .get()
        .withPath(CHILD)
        .andReturn(code, "{\"message\": \"etcd is unwell\"}")
        .always();

    assertThatThrownBy(this::run).isInstanceOf(ApiException.class);

    assertThat(reported().reason()).isEqualTo(reason);
    assertThat(reported().message()).contains("Deployment web", "etcd is unwell");
    assertThat(metrics.scrape())
        .contains("refloat_reconcile_errors_total{kind=\"ManagedDeployment\"} 1.0");
    assertThat(server.getRequestCount()).as("no request is repeated").isEqualTo(sent.size());
  }

  @ParameterizedTest
  @CsvSource({"500, 10, Retrying", "403, 1, Forbidden"})
  void aReadyWorkloadStaysSoUntilAFailureHasLasted(int code, int seconds, String reason) {
    String ready =
        "status: {observedGeneration: 4, conditions: [{type: Ready, status: 'True', reason:"
            + " RolledOut, observedGeneration: 4}]}";
    server.clearExpectations();
    server
        .expect()
        .get()
        .withPath(RESOURCE)
        .andReturn(
            200,
            Json.write(
                Spec.deployment("web")
                    .metadata("{namespace: test, uid: u, generation: 4}")
                    .at("", ready)
                    .object()))
        .always();
    server.expect().get().withPath(CHILD).andReturn(code, "{\"message\": \"no\"}").always();

    assertThatThrownBy(this::run).isInstanceOf(ApiException.class);
    assertThat(sent).allMatch(request -> request.method().equals("GET"));

    now = now.plusSeconds(seconds);
    assertThatThrownBy(this::run).isInstanceOf(ApiException.class);
    assertThat(reported().reason()).isEqualTo(reason);
  }

  @Test
  void aServerThatAsksForAPauseGetsItAndNoWrite() {
    server
        .expect()
        .get()
        .withPath(CHILD)
        .andReturn(429, "busy")
        .withHeader("Retry-After", "7")
        .always();
    assertThatThrownBy(this::run)
        .isInstanceOfSatisfying(
            ApiException.class,
            busy -> assertThat(busy.retryAfter()).isEqualTo(Duration.ofSeconds(7)));
    assertThat(sent).allMatch(request -> request.method().equals("GET"));
  }

  @ParameterizedTest
  @CsvSource({
    "GET, /api/v1/pods, 2, PT2S",
    "GET, /api/v1/pods, 9999, PT1M",
    "PUT, /apis/coordination.k8s.io/v1/namespaces/test/leases/refloat, 2, PT2.5S",
    "POST, /api/v1/namespaces/test/pods/db-0/eviction, 2, PT0S"
  })
  void aPauseSlowsAllWorkUnlessItMayBeForOneWrite(
      String method, String path, String seconds, Duration expected) {
    server
        .expect()
        .any()
        .withPath(path)
        .andReturn(429, "busy")
        .withHeader("Retry-After", seconds)
        .always();
    Backpressure backpressure = new Backpressure();
    AtomicReference<Duration> pause = new AtomicReference<>(Duration.ZERO);
    backpressure.listen(pause::set);
    Request request =
        method.equals("GET")
            ? Request.get(path)
            : new Request(method, path, Map.of(), "application/json", Json.object());

    try (KubernetesClient listening =
        Clients.connect(client.getConfiguration(), "test", backpressure)) {
      assertThatThrownBy(() -> new HttpApi(listening).send(request)).hasMessageContaining("busy");
    }

    assertThat(pause.get()).isEqualTo(expected);
  }

  @Test
  void failuresLastFromTheFirstOfThemAndNotFromTheWriteBefore() {
    FailedPasses setbacks = new FailedPasses();
    Subject web = new Subject(Kind.DEPLOYMENT, "test", "web");
    Action.Write write = Writes.deletePod(Meta.of(Json.object()));
    setbacks.ended(web, new Act(write, Reason.Applying.saying("")), now);

    assertThat(setbacks.failed(web, now.plusSeconds(60))).isEqualTo(now.plusSeconds(60));
    assertThat(setbacks.failed(web, now.plusSeconds(70))).isEqualTo(now.plusSeconds(60));
  }

  @Test
  void aRequestThatHangsEndsThePass() {
    server.expect().get().delay(1, TimeUnit.MINUTES).withPath(CHILD).andReturn(200, "{}").always();

    // Only the request that hangs gets a short timeout: on a busy machine the others may be slow.
    try (KubernetesClient impatient = connect(Duration.ofMillis(200))) {
      pass =
          new Pass(
              request -> {
                sent.add(request);
                return new HttpApi(request.path().equals(CHILD) ? impatient : client).send(request);
              },
              () -> now,
              metrics);

      assertThatThrownBy(this::run).hasMessageContaining("no answer");
    }

    assertThat(reported().reason()).isEqualTo("Retrying");
  }

  @Test
  void aPassThatIsStoppedLeavesTheStatusAlone() {
    pass =
        new Pass(
            request -> {
              sent.add(request);
              if (request.path().equals(CHILD)) {
                Thread.currentThread().interrupt();
              }
              return new HttpApi(client).send(request);
            },
            Instant::now,
            metrics);
    server.expect().get().delay(1, TimeUnit.MINUTES).withPath(CHILD).andReturn(200, "{}").always();

    assertThatThrownBy(this::run).hasMessageContaining("interrupted");

    assertThat(Thread.interrupted()).isTrue();
    assertThat(sent).allMatch(request -> request.method().equals("GET"));
  }

  @Test
  void aProxysErrorPageIsQuoted() {
    server.expect().get().withPath(CHILD).andReturn(502, "<h1>Bad\nGateway</h1>").always();

    assertThatThrownBy(this::run).isInstanceOf(ApiException.class);

    assertThat(reported().message()).contains("HTTP 502 <h1>Bad Gateway</h1>");
  }

  @Test
  void aConflictIsRetriedWithoutAReport() {
    server.expect().get().withPath(CHILD).andReturn(409, "{\"reason\": \"Conflict\"}").always();

    assertThat(run()).isPresent();

    assertThat(sent).allMatch(request -> request.method().equals("GET"));
  }

  @Test
  void aConflictThatLastsIsReportedAndLeftToTheBackOff() {
    server
        .expect()
        .get()
        .withPath(CHILD)
        .andReturn(409, "{\"reason\": \"Conflict\", \"message\": \"it was changed\"}")
        .always();

    assertThatThrownBy(() -> IntStream.range(0, 10).forEach(again -> run()))
        .isInstanceOf(ApiException.class);

    assertThat(reported().reason()).isEqualTo("Retrying");
    assertThat(reported().message()).contains("it was changed");
  }

  @Test
  void anErrorThatOutlastsTheDeadlineStalls() {
    server
        .expect()
        .get()
        .withPath(CHILD)
        .andReturn(500, "{\"message\": \"etcd is unwell\"}")
        .always();
    assertThatThrownBy(this::run).isInstanceOf(ApiException.class);
    sent.clear();

    now = now.plusSeconds(601);

    assertThatThrownBy(this::run).isInstanceOf(ApiException.class);
    assertThat(reported().reason()).isEqualTo("ProgressDeadlineExceeded");
    assertThat(reported().message()).contains("etcd is unwell");
  }

  private KubernetesClient connect(Duration requestTimeout) {
    Config config =
        new ConfigBuilder(Config.empty())
            .withMasterUrl(server.url("/"))
            .withRequestTimeout((int) requestTimeout.toMillis())
            .build();
    return new KubernetesClientBuilder().withConfig(config).build();
  }

  private Optional<Duration> run() {
    return pass.run(Kind.DEPLOYMENT, "test", "web");
  }

  private WorkloadStatus.Condition reported() {
    Request write =
        sent.stream()
            .filter(request -> request.path().endsWith("/status"))
            .findFirst()
            .orElseThrow();
    WorkloadStatus status = Json.read(write.body().at("/1/value"), WorkloadStatus.class);
    Conditions.check(status);
    return status.condition(State.Ready).orElseThrow();
  }
}
