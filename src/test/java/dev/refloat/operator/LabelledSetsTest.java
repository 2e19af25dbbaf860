package dev.refloat.operator;

import dev.refloat.api.Kind;
import dev.refloat.cluster.Await;
import dev.refloat.kube.Clients;
import dev.refloat.kube.HttpApi;
import dev.refloat.kube.WatchPulse;
import dev.refloat.kube.config.Access;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LabelledSetsTest {
  @Test
  void aWatchThatHasEndedIsStartedAgain() {
    String sets = "/apis/apps/v1/namespaces/test/statefulsets?";
    String selector = "labelSelector=refloat.dev%2Frecover%3Dtrue";
    String list = sets + selector + "&limit=" + Refloat.PAGE;
    String page =
        "{\"apiVersion\": \"apps/v1\", \"kind\": \"StatefulSetList\", \"metadata\":"
            + " {\"resourceVersion\": \"1\"}, \"items\": [%s]}";
    String db =
        "{\"apiVersion\": \"apps/v1\", \"kind\": \"StatefulSet\", \"metadata\": {\"name\": \"db\","
            + " \"namespace\": \"test\"}}";
    String watch =
        sets
            + "allowWatchBookmarks=true&"
            + selector
            + "&resourceVersion=1&timeoutSeconds=600&watch=true";
    KubernetesMockServer server = new KubernetesMockServer(false);
    server.init(InetAddress.getLoopbackAddress(), 0);
    server.expect().get().withPath(list).andReturn(200, page.formatted("")).once();
    server
        .expect()
        .get()
        .withPath(watch)
        .andUpgradeToWebSocket()
        .open()
        .waitFor(1)
        .andEmit("no event")
        .done()
        .once();
    server.expect().get().withPath(list).andReturn(200, page.formatted(db)).always();
    server.expect().get().withPath(watch).andUpgradeToWebSocket().open().done().always();
    Config config = new ConfigBuilder(Config.empty()).withMasterUrl(server.url("/")).build();
    WatchPulse pulse = new WatchPulse(Duration.ofMinutes(10), Instant::now);
    Settings settings = new Settings(Set.of("test"), 1, Optional.empty());

    try (KubernetesClient client = Clients.connectForWatches(Access.of(config), "test", pulse);
        LabelledSets labelled =
            new LabelledSets(client, new HttpApi(client), settings, new Workers(), pulse)) {
      WatchEntry.register(client);
      labelled.start();

      Await.until(
          "a second list", () -> labelled.has(new Subject(Kind.STATEFUL_SET, "test", "db")));
    } finally {
      server.destroy();
    }
  }
}
